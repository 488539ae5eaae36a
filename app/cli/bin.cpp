#include "app/analysis/analyzer.h"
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

Result analyze(const Request& request) {
    try {
        ProgressLine progress;
        return Analyzer().run(request, std::bind_front(&ProgressLine::show, &progress));
    } catch (const gpu::GpuError& error) {
        throw gpu::GpuError(std::format(
            "{}\n{} 'segscope devices' lists them, and '--engine cpu' needs none.", error.what(), gpuAdvice));
    }
}

} // namespace

ExitStatus execute(const BinCommand& command) {
    for (const auto& path : command.outputs) {
        checkOutput(command.request, path);
    }
    const Result result = analyze(command.request);
    if (result.device && !result.device->passedOver.empty()) {
        std::cerr << "segscope: using a software driver, since the hardware failed. "
                  << result.device->passedOver << '\n';
    }
    std::string written;
    for (const auto& path : command.outputs) {
        writeOutput(result, path);
        written += "Wrote " + printable(path.string()) + '\n';
    }
    if (command.json) {
        printJson(reportOf(result));
    } else {
        std::cout << summaryOf(result) << written;
    }
    return result.verdict() == Verdict::Mismatch ? ExitStatus::Disagree : ExitStatus::Done;
}

} // namespace segscope::cli
