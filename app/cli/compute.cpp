// The commands that compute a result, write it and report it: bin, audit and op.

#include "app/run/analyzer.h"
#include "app/run/op_wording.h"

#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "app/cli/progress_line.h"
#include "app/cli/summary.h"
#include "app/output/output.h"
#include "app/output/rows_csv.h"
#include "app/run/wording.h"
#include "core/support/text.h"
#include "gpu/device/error.h"

#include <format>

namespace segscope::cli {
namespace {

using Path = std::optional<std::filesystem::path>;

/// Before the run, so that it is not wasted.
void checkOutputs(const InputFiles& inputs, const Reporting& reporting,
                  std::initializer_list<std::pair<std::string_view, const Path&>> listsOfRows = {}) {
    std::vector<std::pair<std::string, std::filesystem::path>> earlier;
    const auto add = [&](std::string contents, const std::filesystem::path& path) {
        checkWritable(inputs, path);
        for (const auto& [other, otherPath] : earlier) {
            if (other != contents && isSameOutput(path, otherPath)) {
                refuseOutput(path, std::format("{} and {} name one file", other, contents));
            }
        }
        earlier.emplace_back(std::move(contents), path);
    };
    for (const auto& path : reporting.outputs) {
        add(std::format("-o FILE{}", outputFormatOf(path).extension), path);
    }
    for (const auto& [flag, path] : listsOfRows) {
        if (path) {
            add(std::string(flag), *path);
        }
    }
}

auto analyze(const auto& request, bool ownShader = false) {
    try {
        ProgressLine progress;
        return Analyzer().run(request, std::bind_front(&ProgressLine::show, &progress));
    } catch (const gpu::GpuError& error) {
        if (ownShader) {
            throw;
        }
        throw gpu::GpuError(std::format(
            "{}\n{} 'segscope devices' lists them, and '--engine cpu' needs none.", error.what(), gpuAdvice));
    }
}

ExitStatus deliver(const auto& result, const Exportable& exportable, const Reporting& reporting,
                   std::string written = {}) {
    if (result.device && !result.device->passedOver.empty()) {
        std::cerr << "segscope: using a software driver, since the hardware failed. "
                  << result.device->passedOver << '\n';
    }
    if (result.device && !result.device->unfit.empty()) {
        std::cerr << "segscope: skipped what cannot run the shader. " << result.device->unfit << '\n';
    }

    for (const auto& path : reporting.outputs) {
        writeOutput(exportable, path);
        written += "Wrote " + printable(path.string()) + '\n';
    }
    if (reporting.json) {
        printJson(exportable.report);
    } else {
        std::cout << summaryOf(result) << written;
    }
    return result.verdict() == Verdict::Mismatch ? ExitStatus::Disagree : ExitStatus::Done;
}

} // namespace

ExitStatus execute(const BinCommand& command) {
    const Request& request = command.request;
    if (command.skippedRows && !std::holds_alternative<FileSpec>(request.source)) {
        throw InputError("--skipped-rows needs a FILE");
    }
    checkOutputs(request.files(), command.reporting,
                 {{"--lost-rows", command.wrongedRows}, {"--skipped-rows", command.skippedRows}});
    // A saved run may be saved again in its place, and nothing else may go there.
    for (const Path& path : {command.wrongedRows, command.skippedRows}) {
        if (path && command.opened) {
            checkWritable({*command.opened}, *path);
        }
    }
    const Result result = analyze(request, request.shader() != nullptr);
    std::string written;
    if (const auto& path = command.wrongedRows) {
        if (const std::string obstacle = whyNoWrongedRows(result); !obstacle.empty()) {
            std::cerr << std::format("segscope: {} was not written, since {}\n", printable(path->string()),
                                     obstacle);
        } else {
            writeWrongedRows(result, *path);
            written = "Wrote " + printable(path->string()) + '\n';
        }
    }
    if (const auto& path = command.skippedRows) {
        writeSkippedRows(result, *path);
        written += "Wrote " + printable(path->string()) + '\n';
    }
    for (const std::string& sentence : remarksOnRows(result)) {
        std::cerr << "segscope: " << sentence << '\n';
    }
    return deliver(result, exportableOf(result, command.reporting.view), command.reporting, written);
}

ExitStatus execute(const OpCommand& command) {
    checkOutputs(command.inputs, command.reporting);
    const OpResult result = analyze(command.request);
    for (const std::string& line : describeDropped(result)) {
        std::cerr << "segscope: " << line << '\n';
    }
    return deliver(
        result,
        exportableOf(result, command.picture, command.reporting.view, command.command, command.inputs),
        command.reporting);
}

} // namespace segscope::cli
