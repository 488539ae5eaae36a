#include "app/analysis/scenario.h"
#include "app/cli/commands.h"
#include "app/cli/request_flags.h"
#include "app/output/output.h"
#include "core/error.h"
#include "core/io/formats.h"
#include "core/text.h"

#include <CLI/CLI.hpp>

namespace segscope::cli {
namespace {

constexpr auto footer = R"(Examples:
  segscope                                     open the window
  segscope bin --scenario short-data           a GPU kernel that drops 93% of its input
  segscope bin points.csv --x lon --y lat -o map.png -o counts.npy

Exit status:
  0  done; if two results were compared, they agree
  1  they disagree, or the self-test failed
  2  bad usage or bad input
  3  the GPU that was asked for is missing or failed)";

/// Adds flags under one heading of the help.
struct Group {
    CLI::App& app;
    std::string heading;

    void add(const std::string& name, RequestFlags::Flag& flag, const std::string& value,
             const std::string& help) const {
        app.add_option(name, flag, help)->type_name(value)->group(heading);
    }
};

void addDeviceFlags(CLI::App& app, RequestFlags& flags) {
    const Group gpu{.app = app, .heading = "GPU"};
    gpu.add("--backend", flags.backend, "NAME",
            "auto (default; prefers real hardware), " + listed(gpu::backends(), &gpu::Backend::name));
    gpu.add("--device", flags.device, "N", "The backend's device, as 'segscope devices' numbers them");
    gpu.add("--kernel", flags.kernel, "NAME",
            listed(gpu::kernels(), &gpu::Kernel::name) + " (default exact)");
}

void addRequestFlags(CLI::App& app, RequestFlags& flags) {
    app.add_option("FILE", flags.file,
                   "Points to bin (" + listed(io::pointFormats(), &io::PointFormat::extension) +
                       "); without it, Gaussian samples")
        ->type_name("");
    const Group general{.app = app, .heading = "OPTIONS"};
    general.add("--scenario", flags.scenario, "NAME",
                "A source, grid and kernel that show one fault: " + listed(scenarios(), &Scenario::name));
    general.add("--engine", flags.engine, "NAME",
                listed(enginesNames, &EnginesName::name) + " (default both)");

    const Group file{.app = app, .heading = "COLUMNS OF FILE"};
    file.add("--x", flags.x, "COL", "A name or a 0-based position (default: the first numeric)");
    file.add("--y", flags.y, "COL", "Likewise (default: the next numeric)");
    file.add("--header", flags.header, "LINE",
             "The header's line, or none, where the file leaves it in doubt");
    file.add("--decimal", flags.decimal, "MARK", "point or comma, where the file leaves it in doubt");

    const Group samples{.app = app, .heading = "GAUSSIAN SAMPLES"};
    samples.add("--samples", flags.samples, "N", "How many, up to 1e12 (default 1e6)");
    samples.add("--seed", flags.seed, "S", "Which ones (default 0)");
    samples.add("--mean", flags.mean, "X,Y", "Their centre (default 0,0)");
    samples.add("--sigma", flags.sigma, "X,Y", "Their standard deviations (default 1,1)");
    samples.add("--rho", flags.rho, "R", "Their correlation, between -1 and 1 (default 0)");

    const Group grid{.app = app, .heading = "GRID"};
    grid.add("--bins", flags.bins, "N|NXxNY", "Bins on each axis, up to 2^26 in all (default 256)");
    grid.add("--range", flags.range, "X0,X1,Y0,Y1", "Default: a file's extent, or the mean +- 4 sigma");
    addDeviceFlags(app, flags);
}

/// A window has no exit status to give for a file that is not there, and the "file" may be a mistyped
/// command.
void checkExists(const RequestFlags::Flag& file) {
    std::error_code error;
    if (file && !std::filesystem::exists(*file, error)) {
        throw InputError(printable(*file) + ": there is no such file or command; see 'segscope --help'");
    }
}

} // namespace

Command parseArguments(std::vector<std::string> arguments) {
    if (const auto alias = std::ranges::find(arguments, "--self-test"); alias != arguments.end()) {
        arguments.erase(alias);
        arguments.insert(arguments.begin(), "self-test");
    }
    RequestFlags flags;
    std::vector<std::string> outputs;
    bool json = false;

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
    CLI::App* selfTest = addCommand("self-test", "Check this machine's GPU (also: segscope --self-test)");
    const CLI::App* devices = addCommand("devices", "List backends, devices and limits");
    bin->add_option("-o,--output", outputs,
                    "Write " + listed(outputFormats(), &OutputFormat::extension) + "; repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false);
    addRequestFlags(app, flags);
    addRequestFlags(*bin, flags);
    addDeviceFlags(*selfTest, flags);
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
    const Request request = requestFrom(flags);
    if (bin->parsed()) {
        return BinCommand{.request = request, .outputs = {outputs.begin(), outputs.end()}, .json = json};
    }
    if (selfTest->parsed()) {
        return SelfTestCommand{.device = request.device, .kernel = request.kernel, .json = json};
    }
    if (devices->parsed()) {
        return DevicesCommand{.json = json};
    }
    return WindowCommand{request};
}

} // namespace segscope::cli
