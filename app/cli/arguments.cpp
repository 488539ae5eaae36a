#include "app/cli/bench_flags.h"
#include "app/cli/op_flags.h"
#include "app/options/run_file.h"
#include "app/output/output.h"
#include "app/run/scenario.h"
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
  segscope bin --scenario short-data           a GPU kernel that drops 93% of its input
  segscope bin points.csv --x lon --y lat -o map.png -o counts.npy
  segscope audit --ids ids.npy --data data.npy --observed out.npy
  segscope self-test --kernel my.comp
  segscope op unsorted-segment-sum --data d.npy --ids i.npy --segments 100 -o sums.npy

Exit status:
  0  done; if two results were compared, they agree
  1  they disagree, or the self-test failed
  2  bad usage or bad input
  3  the GPU that was asked for is missing or failed
  4  an internal error)";

/// Adds flags under one heading of the help.
struct Group {
    CLI::App& app;
    std::string heading;

    void add(const std::string& name, RunFlags::Flag& flag, const std::string& value,
             const std::string& help) const {
        app.add_option(name, flag, help)->type_name(value)->group(heading);
    }

    void addSwitch(const std::string& name, RunFlags::Flag& flag, const std::string& help) const {
        app.add_flag_callback(name, [&flag] { flag = ""; }, help)->group(heading);
    }
};

void addDeviceFlags(CLI::App& app, RunFlags& flags) {
    const Group gpu{.app = app, .heading = "GPU"};
    gpu.add("--backend", flags.backend, "NAME",
            "auto (default; prefers real hardware), " + listed(gpu::backends(), &gpu::Backend::name));
    gpu.add("--device", flags.device, "N", "The backend's device, as 'segscope devices' numbers them");
}

void addKernelFlags(CLI::App& app, RunFlags& flags) {
    const Group gpu{.app = app, .heading = "GPU"};
    gpu.add("--kernel", flags.kernel, "NAME|FILE",
            "exact (default), a shader of your own, or a fault: " +
                listed(gpu::kernels().subspan(1), &gpu::Kernel::name));
    gpu.add("--time-limit", flags.timeLimit, "S",
            "Seconds that your shader may take for a dispatch (default 10)");
}

void addToleranceFlags(CLI::App& app, RunFlags& flags) {
    const Group group{.app = app, .heading = "TOLERANCE, FOR --observed OR A SHADER OF YOUR OWN"};
    group.addSwitch("--exact", flags.exact,
                    "Allow only the exact sum, rounded once (default: whole numbers are exact, and honest "
                    "rounding passes)");
    group.add("--rtol", flags.rtol, "R", "Allow this much relative error instead");
    group.add("--atol", flags.atol, "E", "Likewise, absolute; the two add up");
}

void addViewFlags(CLI::App& app, RunFlags& flags) {
    const Group group{.app = app, .heading = "FIGURE"};
    const auto namesIn = [](const auto& names) {
        return listed(names, &OptionName::name) + " (default " + std::string(names[0].name) + ')';
    };
    group.add("--pane", flags.pane, "NAME", namesIn(panesNames));
    group.add("--difference", flags.difference, "NAME", namesIn(differenceNames));
    group.add("--colour-map,--colormap,--cmap", flags.colourMap, "NAME", namesIn(coloursNames));
    group.add("--scale", flags.scale, "NAME", namesIn(scaleNames));
    group.add("--limits", flags.limits, "LO,HI",
              "The ends of the colour bar (default: the bulk of the bins)");
    group.add("--view", flags.window, "X0,X1,Y0,Y1", "The part of the grid to draw (default: all)");
    group.add("--theme", flags.theme, "NAME", namesIn(shadeNames));
    group.add("--title", flags.title, "TEXT", "Above the verdict");
    group.add("--size", flags.size, "WxH", "In pixels, each from 320 to 8192");
    group.addSwitch("--bare", flags.bare, "Make a PNG of one pane alone, with a pixel for each bin");
}

void addIdsFlags(CLI::App& app, RunFlags& flags) {
    const Group group{.app = app,
                      .heading =
                          "SEGMENT IDS, IN PLACE OF POINTS (an array A is FILE, FILE:key or FILE:float32)"};
    group.add("--ids", flags.ids, "A", "One for each row; --bins lays their sums out as rows x columns");
    group.add("--data", flags.data, "A", "A value for each id, or in an audit a row of them (default: ones)");
    group.add("--segments", flags.segments, "K",
              "How many there are (default: as observed, or up to the largest id)");
}

void addAuditFlags(CLI::App& app, RunFlags& flags) {
    Group{.app = app, .heading = "OPTIONS"}.add("--observed", flags.observed, "A",
                                                "Another program's output to judge: flat, or indexed [x, y]");
}

void addEngineFlags(CLI::App& app, RunFlags& flags) {
    Group{.app = app, .heading = "GPU"}.add("--engine", flags.engine, "NAME",
                                            listed(enginesNames, &EnginesName::name) + " (default both)");
    addDeviceFlags(app, flags);
}

void addOpFlags(CLI::App& app, OpFlags& flags) {
    app.add_option("NAME", flags.name, "The operator; see below")->type_name("");
    const Group arrays{.app = app, .heading = "ARGUMENTS"};
    arrays.add("--data", flags.data, "A", "Values: float16, float32, float64, int32 or int64");
    arrays.add("--ids", flags.ids, "A", "Segment ids: int32 or int64");
    arrays.add("--indices", flags.indices, "A", "Rows of data, or places in the result");
    arrays.add("--edges", flags.edges, "A", "Sorted edges");
    arrays.add("--segments", flags.segments, "K", "The number of segments");
    arrays.add("--shape", flags.shape, "D0,D1,...", "The result's for scatter-nd; otherwise, the picture's");
    arrays.add("--bad-indices", flags.badIndices, "P",
               "error, ignore, or default: error on the CPU and ignore on the GPU");
    arrays.add("--quotes", flags.quotes, "KIND", "double or none, where a text file leaves it in doubt");
    std::string text = "An array A is FILE, FILE:key or FILE:float32. The operators, and what they take:";
    for (const ops::Operator& op : ops::operators()) {
        text += std::format("\n  {:<27}{}", op.name, op.takes);
    }
    app.footer(text);
}

void addFileFlags(CLI::App& app, RunFlags& flags, const std::string& otherwise) {
    app.add_option_function<std::vector<std::string>>(
           "FILE",
           [&flags](const std::vector<std::string>& names) {
               flags.file = names.front();
               flags.moreFiles = flagFor(std::vector<std::filesystem::path>(names.begin() + 1, names.end()));
           },
           "Points to bin: text, Parquet, Arrow, .npy, .npz, JSON or JSON Lines, also gzip or zstd; - for "
           "standard input; FILE:float32x2 for bare numbers. Or a saved run (.segscope). Without it, " +
               otherwise)
        ->type_name("");
    const Group file{.app = app, .heading = "COLUMNS OF FILE"};
    file.add("--x", flags.x, "COL", "A name or a 0-based position (default: the first numeric)");
    file.add("--y", flags.y, "COL", "Likewise (default: the next numeric); none for a histogram of x alone");
    file.add("--weight", flags.weight, "COL", "Likewise; its sums are exact (default: count rows)");
    file.add("--reduce", flags.reduce, "NAME",
             listed(reduceNames, &ReduceName::name) + " (default: sum with a weight)");
    file.add("--header", flags.header, "LINE",
             "The header's line, or none, where the file leaves it in doubt");
    file.add("--separator", flags.separator, "NAME",
             listed(io::separatorNames, &io::SeparatorName::name) + ", likewise");
    file.addSwitch("--strict", flags.strict,
                   "Stop at a row that cannot be read (default: count it in the ledger)");
    file.add("--decimal", flags.decimal, "MARK", "point or comma, where the file leaves it in doubt");
    file.add("--quotes", flags.quotes, "KIND", "double, or none where quotes are plain text; likewise");
    file.add("--encoding", flags.encoding, "NAME",
             "Of a text file, such as Excel's utf-16 or windows-1252 (default utf-8)");
}

void addGridFlags(CLI::App& app, RunFlags& flags, const std::string& defaultBins) {
    const Group grid{.app = app, .heading = "GRID"};
    grid.add("--bins", flags.bins, "N|NXxNY",
             "Bins on each axis, up to 2^26 in all (default " + defaultBins + ')');
    grid.add("--range", flags.range, "X0,X1,Y0,Y1",
             "Numbers or ISO dates (default: a file's extent, or the mean +- 4 sigma)");
}

void addRequestFlags(CLI::App& app, RunFlags& flags) {
    Group{.app = app, .heading = "OPTIONS"}.add("--scenario", flags.scenario, "NAME",
                                                "A source, grid and kernel that show one fault: " +
                                                    listed(scenarios(), &Scenario::name));
    addFileFlags(app, flags, "Gaussian samples");
    const Group samples{.app = app, .heading = "GAUSSIAN SAMPLES"};
    samples.add("--samples", flags.samples, "N", "How many, up to 1e12 (default 1e6)");
    samples.add("--seed", flags.seed, "S", "Which ones (default 0)");
    samples.add("--mean", flags.mean, "X,Y", "Their centre (default 0,0)");
    samples.add("--sigma", flags.sigma, "X,Y", "Their standard deviations (default 1,1)");
    samples.add("--rho", flags.rho, "R", "Their correlation, between -1 and 1 (default 0)");

    app.add_option_function<std::vector<std::string>>(
           "--component",
           [&flags](const std::vector<std::string>& each) { flags.component = CLI::detail::join(each, ";"); },
           "One Gaussian of a mixture: MX,MY,SX,SY[,RHO[,WEIGHT]]; repeat it, up to 8 times")
        ->type_name("LIST")
        ->allow_extra_args(false)
        ->group(samples.heading);
    addIdsFlags(app, flags);
    addGridFlags(app, flags, "256");
    addEngineFlags(app, flags);
    addKernelFlags(app, flags);
    addToleranceFlags(app, flags);
}

void addBenchFlags(CLI::App& app, RunFlags& flags, BenchFlags& own) {
    const Group group{.app = app, .heading = "OPTIONS"};
    app.add_option("--work", own.works, "Only this; repeatable: " + listed(benchWorks(), &BenchWork::name))
        ->type_name("NAME")
        ->allow_extra_args(false);
    group.add("--samples", flags.samples, "N", "Rows in each piece of work (default 1e7)");
    group.add("--runs", own.runs, "N", "Timed runs after the warm-up (default 3)");
    addFileFlags(app, flags, "every built-in piece of work");
    const Group sum{.app = app, .heading = "A SEGMENT SUM OF YOUR OWN, WHICH NEEDS ALL THREE"};
    sum.add("--ids", flags.ids, "A", "An integer for each row");
    sum.add("--data", flags.data, "A", "A value for each id, or a row of them");
    sum.add("--segments", flags.segments, "K", "How many there are");
    addGridFlags(app, flags, "256, and then 2048");
    addEngineFlags(app, flags);
}

/// A window has no exit status to give for a file that is not there, and the "file" may be a mistyped
/// command.
void checkExists(const RunFlags::Flag& file) {
    std::error_code error;
    if (file && *file != "-" && !std::filesystem::exists(io::ArrayName(*file).path, error)) {
        throw InputError(printable(*file) + ": there is no such file or command; see 'segscope --help'");
    }
}

} // namespace

Command parseArguments(std::vector<std::string> arguments) {
    if (const auto alias = std::ranges::find(arguments, "--self-test"); alias != arguments.end()) {
        arguments.erase(alias);
        arguments.insert(arguments.begin(), "self-test");
    }
    std::string typed = "segscope";
    for (const std::string& argument : arguments) {
        typed += ' ' + shellQuoted(argument);
    }

    RunFlags flags;
    OpFlags opFlags;
    BenchFlags benchFlags;
    std::vector<std::string> outputs;
    RunFlags::Flag wrongedRows;
    RunFlags::Flag skippedRows;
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
    CLI::App* selfTest = addCommand("self-test", "Check this machine's GPU (also: segscope --self-test)");
    CLI::App* bench = addCommand("bench", "Time each engine and stage, and check every result");
    const CLI::App* devices = addCommand("devices", "List backends, devices and limits");
    const CLI::App* kernelTemplate =
        app.add_subcommand("kernel-template", "Print a shader to start your own from");
    for (CLI::App* command : {bin, audit, op}) {
        command
            ->add_option("-o,--output", outputs,
                         "Write " + listed(outputFormats(), &OutputFormat::extension) + "; repeatable")
            ->type_name("FILE")
            ->allow_extra_args(false);
    }
    for (CLI::App* command : {bin, audit}) {
        command
            ->add_option("--lost-rows", wrongedRows, "Write the input rows that were lost or moved, as CSV")
            ->type_name("FILE");
        command
            ->add_option("--skipped-rows", skippedRows,
                         "Write the rows of FILE that are in no bin, and why, as CSV")
            ->type_name("FILE");
    }
    audit->add_flag("--window", window, "Open the result in the window")
        ->excludes("--json", "--output", "--lost-rows", "--skipped-rows");
    addRequestFlags(app, flags);
    addAuditFlags(app, flags);
    addRequestFlags(*bin, flags);
    addAuditFlags(*audit, flags);
    addIdsFlags(*audit, flags);
    addToleranceFlags(*audit, flags);
    addFileFlags(*audit, flags, "--ids");
    addGridFlags(*audit, flags, "the observed shape");
    addKernelFlags(*audit, flags);
    addDeviceFlags(*audit, flags);
    addOpFlags(*op, opFlags);
    addEngineFlags(*op, flags);
    for (CLI::App* command : {&app, bin, audit, op}) {
        addViewFlags(*command, flags);
    }
    addBenchFlags(*bench, flags, benchFlags);
    addDeviceFlags(*selfTest, flags);
    addKernelFlags(*selfTest, flags);
    app.footer(footer);

    try {
        std::ranges::reverse(arguments); // as CLI11 takes them
        app.parse(arguments);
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

    if (app.get_subcommands().empty() || app.count("FILE") > 0) {
        checkExists(flags.file);
    }
    if (kernelTemplate->parsed()) {
        return PrintCommand{gpu::kernelTemplate()};
    }
    const RunFlags::Flag opened = flags.file;
    flags = withSavedRun(flags);
    if (audit->parsed() && !flags.observed && !(flags.ids && flags.kernel)) {
        throw InputError(
            "audit needs the output to judge, as in --observed out.npy; see 'segscope audit --help'");
    }
    const Request request = requestFrom(flags);
    const Reporting reporting{
        .outputs = {outputs.begin(), outputs.end()}, .view = viewFrom(flags), .json = json};
    if (bin->parsed() || (audit->parsed() && !window)) {
        return BinCommand{.request = request,
                          .reporting = reporting,
                          .wrongedRows = wrongedRows,
                          .skippedRows = skippedRows,
                          .opened = opened};
    }
    if (op->parsed()) {
        OpCommand command = opCommandFrom(opFlags, request, reporting);
        command.command = typed;
        return command;
    }
    if (selfTest->parsed()) {
        return SelfTestCommand{.device = request.device, .kernel = request.subject, .json = json};
    }
    if (bench->parsed()) {
        return BenchCommand{.request = benchFrom(request, flags, benchFlags), .json = json};
    }
    if (devices->parsed()) {
        return DevicesCommand{.json = json};
    }
    return WindowCommand{.run = {.request = request, .view = reporting.view}, .opened = opened};
}

} // namespace segscope::cli
