// The commands that compute a result, write it and report it: bin and op.

#include "app/analysis/analyzer.h"
#include "app/analysis/op_wording.h"
#include "app/analysis/report.h"
#include "app/analysis/wording.h"
#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "app/cli/progress_line.h"
#include "app/cli/summary.h"
#include "app/output/output.h"
#include "core/text.h"
#include "gpu/error.h"

#include <format>

namespace segscope::cli {
namespace {

auto analyze(const auto& request, const Reporting& reporting, const InputFiles& inputs) {
    for (const auto& path : reporting.outputs) {
        checkOutput(inputs, path);
    }
    try {
        ProgressLine progress;
        return Analyzer().run(request, std::bind_front(&ProgressLine::show, &progress));
    } catch (const gpu::GpuError& error) {
        throw gpu::GpuError(std::format(
            "{}\n{} 'segscope devices' lists them, and '--engine cpu' needs none.", error.what(), gpuAdvice));
    }
}

ExitStatus deliver(const auto& result, const Exportable& exportable, const Reporting& reporting) {
    if (result.device && !result.device->passedOver.empty()) {
        std::cerr << "segscope: using a software driver, since the hardware failed. "
                  << result.device->passedOver << '\n';
    }
    std::string written;
    for (const auto& path : reporting.outputs) {
        writeOutput(exportable, path);
        written += "Wrote " + printable(path.string()) + '\n';
    }
    if (reporting.json) {
        printJson(reportOf(result));
    } else {
        std::cout << summaryOf(result) << written;
    }
    return result.verdict() == Verdict::Mismatch ? ExitStatus::Disagree : ExitStatus::Done;
}

} // namespace

ExitStatus execute(const BinCommand& command) {
    const Result result = analyze(command.request, command.reporting, inputsOf(command.request));
    return deliver(result, exportableOf(result), command.reporting);
}

ExitStatus execute(const OpCommand& command) {
    const OpResult result = analyze(command.request, command.reporting, command.inputs);
    for (const std::string& line : describeDropped(result)) {
        std::cerr << "segscope: " << line << '\n';
    }
    const Exportable exportable{.array = result.primary().outcome.result,
                                .figure = [&] { return figureOf(result, command.picture); },
                                .inputs = command.inputs};
    return deliver(result, exportable, command.reporting);
}

} // namespace segscope::cli
