#include "app/cli/commands.h"
#include "app/options/run_file.h"
#include "app/output/output.h"
#include "app/run/scenario.h"
#include "app/run/wording.h"
#include "core/io/formats.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "gpu/user/shader_process.h"

#include <CLI/CLI.hpp>

#include <format>

namespace segscope::cli {
namespace {

constexpr auto footer = R"(Examples:
  segscope                                     open the window
  segscope bin --scenario original             a GPU kernel that drops 91% of its input
  segscope bin points.csv --x lon --y lat -o map.png -o counts.npy
  segscope bin stars.fits --x 'g - i' --y g --where 'g < 23' --flip y --style paper -o stars.pdf
  segscope audit --ids ids.npy --data data.npy --observed out.npy
  segscope self-test --kernel my.comp
  segscope self-test --command './my_kernel {ids} {data} {segments} {out}'
  segscope op unsorted-segment-sum --data d.npy --ids i.npy --segments 100 -o sums.npy
  segscope merge day*.segpart -o year.png

Exit status:
  0  done; if two results for the same rows were compared, they agree
  1  they disagree, or the self-test failed
  2  bad usage or bad input
  3  the GPU that was asked for is missing or failed
  4  an internal error)";

/// In the order of `Section`.
constexpr std::array headings{"",
                              "COLUMNS OF FILE",
                              "SEGMENT IDS (an array A is FILE, FILE:key or FILE:float32)",
                              "ANY SCATTER",
                              "OTHER ARGUMENTS",
                              "OPTIONS",
                              "GAUSSIAN SAMPLES",
                              "GRID",
                              "GPU",
                              "GPU",
                              "GPU",
                              "OPTIONS",
                              "TOLERANCE, FOR --observed OR A SHADER OF YOUR OWN",
                              "FIGURE"};

void addOption(CLI::App& app, Flags& flags, const Option& option, Section heading) {
    const std::string key(option.name);
    const std::map<std::string, std::string> synonyms{{"colour-map", ",--colormap,--cmap"},
                                                      {"colour-label", ",--color-label"}};
    const std::string names = "--" + key + (synonyms.contains(key) ? synonyms.at(key) : "");
    const std::string help = CLI::detail::find_and_replace(option.help, "{}", listed(option.binding.choices));
    CLI::Option* added = nullptr;
    if (option.isSwitch()) {
        added = app.add_flag_callback(names, [&flags, key] { flags[key] = ""; }, help);
    } else if (option.value.starts_with('[')) {
        added = app.add_option_function<std::string>(
                       names, [&flags, key](const std::string& text) { flags[key] = text; }, help)
                    ->expected(0, 1);
    } else if (key == "component" || key == "define") {
        added = app.add_option_function<std::vector<std::string>>(
                       names,
                       [&flags, key](const std::vector<std::string>& each) {
                           flags[key] = CLI::detail::join(each, ";");
                       },
                       help)
                    ->allow_extra_args(false);
    } else {
        // As in a script's --weight "$W", an empty value is no value.
        added = app.add_option_function<Flag>(
            names,
            [&flags, key](const Flag& text) {
                if (text) {
                    flags[key] = *text;
                }
            },
            help);
    }
    added->type_name(std::string(option.value))->group(headings[static_cast<std::size_t>(heading)]);
}

/// Those of some sections, and perhaps others.
void addOptions(CLI::App& app, Flags& flags, std::initializer_list<Section> sections,
                std::initializer_list<std::string_view> others = {}) {
    for (const Option& option : allOptions()) {
        if (std::ranges::count(sections, option.section) != 0) {
            addOption(app, flags, option, option.section);
        } else if (std::ranges::count(others, option.name) != 0) {
            addOption(app, flags, option,
                      option.section == Section::Samples ? option.section : Section::Operator);
        }
    }
}

void addFiles(CLI::App& app, std::vector<std::string>& files, const std::string& otherwise) {
    app.add_option(
           "FILE", files,
           "Points to bin: text, Parquet, Arrow, FITS, .npy, .npz, .safetensors, JSON or JSON Lines, also "
           "gzip or "
           "zstd; - for "
           "standard input; FILE:float32x2 for bare numbers. Or a saved run (.segscope). Without it, " +
               otherwise)
        ->type_name("");
}

void addOperators(CLI::App& app, Flag& name) {
    app.add_option("NAME", name, "The operator; see below")->type_name("");
    std::string text = "Data is float16, float32, float64, int32 or int64; ids and indices are "
                       "integers.\nThe operators, and what they take:";
    for (const ops::Operator& op : ops::operators()) {
        text += std::format("\n  {:<27}{}", op.name, spelled(op.takes, asFlag));
    }
    app.footer(text);
}

void addBenchFlags(CLI::App& app, BenchFlags& own) {
    app.add_option("--work", own.works, "Only this; repeatable: " + listed(benchWorks(), &BenchWork::name))
        ->type_name("NAME")
        ->allow_extra_args(false);
    app.add_option("--runs", own.runs, "Timed runs after the warm-up (default 3)")->type_name("N");
}

void addProbeFlags(CLI::App& app, ProbeFlags& own) {
    app.option_defaults()->group("PROBES, FOR A SHADER OR A PROGRAM OF YOUR OWN");
    const auto add = [&](const std::string& name, Flag& text, const std::string& value,
                         const std::string& help) { app.add_option(name, text, help)->type_name(value); };
    add("--command", own.command, "'PROGRAM ARGS'",
        "A program that reads the .npy files {ids} and {data}, and writes {out}. It may also be given "
        "{segments}, "
        "{rows}, {features}, {reduce} and the file {initial}. No shell runs; double quotes join words");
    add("--reduce", own.reduce, "NAME[,NAME...]", "sum (default), mean, min, max or prod");
    add("--rows", own.rows, "N|LEAST,MOST", "The rows that it can take (default 0,1200000)");
    add("--segments", own.segments, "K|LEAST,MOST", "The segments that it can take (default 1,100000)");
    app.add_flag("--sorted-ids", own.sortedIds, "It takes only sorted ids");
    add("--bad-ids", own.badIds, "P",
        "dropped (default for a shader), or none where it is never given an id that is out of range");
    add("--empty", own.empty, "VALUE",
        "What an empty bin holds (default: 0 in a sum, and otherwise any usual value)");
    add("--seed", own.seed, "S", "Which inputs (default 0)");
}

/// A window has no exit status to give for a file that is not there, and the "file" may be a mistyped
/// command.
void checkExists(const Flag& file) {
    std::error_code error;
    if (file && *file != "-" && !std::filesystem::exists(io::ArrayName(*file).path, error)) {
        throw InputError(printable(*file) + ": there is no such file or command; see 'segscope --help'");
    }
}

/// Returns the help or the version, if the arguments ask for it.
std::optional<PrintCommand> parse(CLI::App& app, std::vector<std::string> arguments) {
    try {
        std::ranges::reverse(arguments); // as CLI11 takes them
        app.parse(arguments);
        return std::nullopt;
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text, text);
        return PrintCommand{text.str()};
    } catch (const CLI::ParseError& error) {
        const auto chosen = app.get_subcommands();
        const std::string message = printable(error.what());
        throw InputError(message.substr(message.starts_with("segscope: ") ? message.find(' ') + 1 : 0) +
                         "; see 'segscope " + (chosen.empty() ? "" : chosen[0]->get_name() + ' ') +
                         "--help'");
    }
}

/// Rewrites the short forms that the parser cannot take.
std::vector<std::string> spelledOut(std::vector<std::string> arguments) {
    if (const auto alias = std::ranges::find(arguments, "--self-test"); alias != arguments.end()) {
        arguments.erase(alias);
        arguments.insert(arguments.begin(), "self-test");
    }
    // Its value may be left out, and then it must not take the FILE for one.
    if (const auto flag = std::ranges::find(arguments, "--contours");
        std::distance(flag, arguments.end()) > 1 &&
        flag[1].find_first_not_of("0123456789.,eE+- ") != std::string::npos) {
        arguments.emplace(flag + 1);
    }
    return arguments;
}

void checkHasSubject(const Flags& audit) {
    if (!audit.contains("observed") && !(audit.contains("ids") && audit.contains("kernel"))) {
        throw InputError(
            "audit needs the output to judge, as in --observed out.npy; see 'segscope audit --help'");
    }
}

FileSpec tableOf(const Request& request) {
    const auto* file = std::get_if<FileSpec>(&request.source);
    return file != nullptr ? *file : throw InputError("columns needs a table");
}

ExampleCommand exampleFrom(const std::string& name, const std::vector<std::string>& outputs) {
    const Example& chosen = findNamed(examples(), name, "example");
    return {.example = chosen,
            .output = outputs.empty() ? std::string(chosen.name) + ".csv" : outputs.front()};
}

} // namespace

Command parseArguments(std::vector<std::string> arguments) {
    Flags flags;
    std::vector<std::string> files;
    Flag operatorName;
    BenchFlags benchFlags;
    ProbeFlags probeFlags;
    std::vector<std::string> outputs;
    Flag wrongedRows;
    Flag skippedRows;
    Flag binnedRows;
    std::string exampleName;
    bool json = false;
    bool window = false;

    CLI::App app(
        "Bins points into a heatmap on the CPU and on the GPU, and shows what the GPU dropped. With no "
        "subcommand, opens the window.",
        "segscope");
    app.get_formatter()->column_width(26);
    app.get_formatter()->right_column_width(74);
    app.get_formatter()->enable_footer_formatting(false);
    app.require_subcommand(0, 1);
    app.set_version_flag("--version", "segscope " SEGSCOPE_VERSION, "Print the version and exit");
    const auto addCommand = [&](const std::string& name, const std::string& help) {
        CLI::App* command = app.add_subcommand(name, help);
        command->add_flag("--json", json, "Print the report as JSON, and nothing else");
        return command;
    };
    CLI::App* bin = addCommand("bin", "Bin, compare, report and export, with no display");
    CLI::App* audit =
        addCommand("audit", "Judge the saved output of another program, and say why it is wrong");
    CLI::App* op = addCommand("op", "Run a segment or scatter operator on arrays, exactly");
    CLI::App* merge = addCommand("merge", "Add up partial results (.segpart) exactly, in any order");
    CLI::App* selfTest = addCommand(
        "self-test", "Check this machine's GPU, or probe a kernel of your own (also: segscope --self-test)");
    CLI::App* bench = addCommand("bench", "Time each engine and stage, and check every result");
    const CLI::App* devices = addCommand("devices", "List backends, devices and limits");
    const CLI::App* kernelTemplate =
        app.add_subcommand("kernel-template", "Print a shader to start your own from");
    CLI::App* columns =
        addCommand("columns", "List a file's columns, with each one's type, range and missing values");
    CLI::App* example = app.add_subcommand("example", "Write made-up data to explore, as NAME.csv");
    example->add_option("NAME", exampleName, listed(examples(), &Example::name))->type_name("")->required();
    example->add_option("-o,--output", outputs, "Write this file instead")->type_name("FILE")->expected(1);

    for (CLI::App* command : {bin, audit, op, merge}) {
        command
            ->add_option("-o,--output", outputs,
                         "Write " + listed(outputFormats(), &OutputFormat::extension) + "; repeatable")
            ->type_name("FILE")
            ->allow_extra_args(false);
    }
    for (CLI::App* command : {bin, audit}) {
        command
            ->add_option("--lost-rows", wrongedRows,
                         "Write the input rows that were lost, moved or repeated, as CSV")
            ->type_name("FILE");
        command
            ->add_option("--skipped-rows", skippedRows,
                         "Write the rows of FILE that are in no bin, and why, as CSV")
            ->type_name("FILE");
        command
            ->add_option("--rows", binnedRows,
                         "Write every column of the rows that were binned, as .csv or .parquet")
            ->type_name("FILE");
    }
    audit->add_flag("--window", window, "Open the result in the window")
        ->excludes("--json", "--output", "--lost-rows", "--skipped-rows", "--rows");
    using enum Section;
    for (CLI::App* command : {&app, bin}) {
        addFiles(*command, files, "Gaussian samples");
        addOptions(
            *command, flags,
            {File, Segments, Scatter, Scenario, Samples, Grid, Engine, Device, Kernel, Tolerance, View});
    }
    addOptions(app, flags, {Observed});
    addFiles(*audit, files, "--ids");
    addOptions(*audit, flags, {File, Segments, Scatter, Grid, Device, Kernel, Observed, Tolerance, View});
    addOperators(*op, operatorName);
    addOptions(*op, flags, {Segments, Scatter, Operator, Engine, Device, View},
               {"reduce", "empty", "quotes"});
    std::vector<std::string> parts;
    merge->add_option("PART", parts, "Files that bin or op wrote with -o FILE.segpart, all on one grid")
        ->type_name("")
        ->required();
    addOptions(*merge, flags, {View});
    columns->add_option("FILE", files, "A table, or several with the same columns")
        ->type_name("")
        ->required();
    for (const std::string_view name : {"decimal", "header", "separator", "quotes", "encoding"}) {
        addOption(*columns, flags, *findOption(name), File);
    }
    addBenchFlags(*bench, benchFlags);
    addFiles(*bench, files, "every built-in piece of work");
    addOptions(*bench, flags, {File, Segments, Grid, Engine, Device}, {"samples"});
    addOptions(*selfTest, flags, {Device, Kernel});
    addProbeFlags(*selfTest, probeFlags);
    app.footer(footer);

    if (const auto answer = parse(app, spelledOut(std::move(arguments)))) {
        return *answer;
    }
    const Flag opened = files.empty() ? std::nullopt : Flag(files.front());
    if (app.get_subcommands().empty() || app.count("FILE") > 0) {
        checkExists(opened);
    }
    if (kernelTemplate->parsed()) {
        return PrintCommand{gpu::kernelTemplate()};
    }
    if (example->parsed()) {
        return exampleFrom(exampleName, outputs);
    }
    if (op->parsed()) {
        flags["operator"] = operatorName ? *operatorName
                                         : throw InputError("op needs the name of an operator: " +
                                                            listed(ops::operators(), &ops::Operator::name));
    } else if (merge->parsed()) {
        flags["parts"] = flagFor(std::vector<std::filesystem::path>(parts.begin(), parts.end())).value_or("");
    }
    flags = withFiles(flags, std::vector<std::filesystem::path>(files.begin(), files.end()));
    if (audit->parsed()) {
        checkHasSubject(flags);
    }
    if (selfTest->parsed()) {
        SelfTestCommand command = selfTestFrom(flags, probeFlags);
        command.json = json;
        return command;
    }
    const Run run = runFrom(flags);
    const Request& request = run.request;
    if (bin->parsed() || op->parsed() || merge->parsed() || (audit->parsed() && !window)) {
        return RunCommand{.run = run,
                          .outputs = {outputs.begin(), outputs.end()},
                          .wrongedRows = wrongedRows,
                          .skippedRows = skippedRows,
                          .binnedRows = binnedRows,
                          .opened = opened,
                          .json = json};
    }
    if (bench->parsed()) {
        return BenchCommand{.request = benchFrom(request, flags, benchFlags), .json = json};
    }
    if (columns->parsed()) {
        return ColumnsCommand{.file = tableOf(request), .json = json};
    }
    if (devices->parsed()) {
        return DevicesCommand{.json = json};
    }
    return WindowCommand{.run =
                             opened && isRunFile(*opened) ? run : forExploring(run, flags.contains("pane")),
                         .opened = opened};
}

} // namespace segscope::cli
