// The commands that compute a result, write it and report it: bin, audit and op.

#include "app/analysis/analyzer.h"
#include "app/analysis/op_wording.h"

#include "app/analysis/wording.h"
#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "app/cli/progress_line.h"
#include "app/cli/summary.h"
#include "app/output/output.h"
#include "app/output/rows_csv.h"
#include "core/text.h"
#include "gpu/error.h"

#include <format>

namespace segscope::cli {
namespace {

auto analyze(const auto& request, const Reporting& reporting, const InputFiles& inputs,
             bool ownShader = false) {
    for (const auto& path : reporting.outputs) {
        checkOutput(inputs, path);
    }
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
    if (command.wrongedRows) {
        checkWritable(request.files(), *command.wrongedRows);
    }
    if (command.skippedRows) {
        if (!std::holds_alternative<FileSpec>(request.source)) {
            throw InputError("--skipped-rows needs a FILE");
        }
        checkWritable(request.files(), *command.skippedRows);
    }
    const Result result = analyze(request, command.reporting, request.files(), request.shader() != nullptr);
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
    const OpResult result = analyze(command.request, command.reporting, command.inputs);
    for (const std::string& line : describeDropped(result)) {
        std::cerr << "segscope: " << line << '\n';
    }
    return deliver(
        result,
        exportableOf(result, command.picture, command.reporting.view, command.command, command.inputs),
        command.reporting);
}

} // namespace segscope::cli
