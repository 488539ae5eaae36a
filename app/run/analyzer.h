#pragma once

#include "app/run/loader.h"
#include "app/run/result.h"
#include "app/run/wording.h"

namespace segscope {

/// The defaults suit a command, which runs once and in little memory.
struct AnalyzerOptions {
    std::size_t readBytes =
        io::defaultBudget;           ///< for a file's columns; past that they stream from temporary files
    std::size_t deviceBytes = 0;     ///< of points that stay on the GPU for the next run
    bool survivesGpuFailure = false; ///< the result then has the CPU's side, and the reason
    bool watched = false;            ///< someone may cancel at any moment, also where there is no preview
    Spelling spelling = asFlag;      ///< for the parameters that a result names
};

/// Gets what there is of a result so far: part or all of the CPU's side.
using Preview = std::function<void(RunResult)>;

/// Loads a request, and hands it to `analyze` with its GPU. It keeps the device and the last file open
/// between runs, and so stays on one thread.
class Analyzer {
public:
    explicit Analyzer(AnalyzerOptions options = {})
        : options_(std::move(options)), loader_(options_.readBytes) {}

    /// Throws InputError, GpuError, or whatever `progress` throws.
    [[nodiscard]] RunResult run(const Request& request, const StageProgress& progress = {},
                                const Preview& preview = {});

    /// Runs `use` with the chosen device. After a GpuError, the next use opens it afresh.
    void withDevice(const gpu::DeviceChoice& choice, const std::function<void(gpu::Device&)>& use);

private:
    void solve(RunResult& result, const Loaded& input, const StageProgress& progress, const Preview& preview);
    [[nodiscard]] std::shared_ptr<const RunResult>
    solveVersus(const RunResult& first, Loaded input, Engines engines, const StageProgress& progress);
    /// It notes its device in the result.
    [[nodiscard]] Engine gpuEngine(RunResult& result, bool watched);

    AnalyzerOptions options_;
    Loader loader_;
    gpu::DeviceChoice choice_;
    std::unique_ptr<gpu::Device> device_;
};

} // namespace segscope
