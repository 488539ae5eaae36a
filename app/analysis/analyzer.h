#pragma once

#include "app/analysis/op_result.h"
#include "app/analysis/result.h"
#include "app/analysis/stages.h"

namespace segscope {

enum class OnGpuFailure : std::uint8_t { Throw, KeepCpuSide };

/// The one path from request to result. It keeps the device and the last file open between runs, and so
/// stays on one thread.
class Analyzer {
public:
    explicit Analyzer(OnGpuFailure onGpuFailure = OnGpuFailure::Throw,
                      gpu::Validation validation = gpu::Validation::Off)
        : onGpuFailure_(onGpuFailure), validation_(validation) {}

    /// Throws InputError, GpuError, or whatever `progress` throws.
    [[nodiscard]] Result run(const Request& request, const StageProgress& progress = {},
                             const Preview& preview = {});

    /// Likewise. Bad indices that the request's policy forbids are an InputError.
    [[nodiscard]] OpResult run(const OpRequest& request, const StageProgress& progress = {});

    /// Reads the file, if there is one and it has changed. The request must be for points.  Throws
    /// InputError.
    [[nodiscard]] Source pointsOf(const Request& request, const Progress& progress = ignoreProgress);

    /// Runs `use` with the chosen device. After a GpuError, the next use opens it afresh.
    void withDevice(const gpu::DeviceChoice& choice, const std::function<void(gpu::Device&)>& use);

private:
    struct OpenFile {
        FileSpec spec;
        std::filesystem::file_time_type modified;
        io::PointFile contents;
    };

    template <class SideType>
    void runSides(Compared<SideType>& result, Engines engines, const gpu::DeviceChoice& choice,
                  const auto& onCpu, const auto& onGpu, const std::function<void()>& between = {});

    void runEngines(Result& result, const Source& source, const Binning& binning, const gpu::Kernel& kernel,
                    const StageProgress& progress, const Preview& preview);
    [[nodiscard]] const io::PointFile& read(const FileSpec& spec, const Progress& progress);

    OnGpuFailure onGpuFailure_;
    gpu::Validation validation_;
    std::optional<OpenFile> file_;
    gpu::DeviceChoice choice_;
    std::unique_ptr<gpu::Device> device_;
};

} // namespace segscope
