#pragma once

#include "app/run/op_result.h"
#include "app/run/result.h"
#include "app/run/stages.h"

namespace segscope {

/// A command runs once, in little memory, and a GPU's failure ends it. The window bins the same points again
/// and again, and keeps the CPU's side where the GPU fails.
enum class Use : std::uint8_t { Command, Window };

/// The one path from request to result. It keeps the device and the last file open between runs, and so
/// stays on one thread.
class Analyzer {
public:
    explicit Analyzer(Use use = Use::Command) : use_(use) {}

    /// Throws InputError, GpuError, or whatever `progress` throws.
    [[nodiscard]] Result run(const Request& request, const StageProgress& progress = {},
                             const Preview& preview = {});

    /// Likewise. Bad indices that the request's policy forbids are an InputError.
    [[nodiscard]] OpResult run(const OpRequest& request, const StageProgress& progress = {});

    /// Reads the file, if there is one and it has changed. The request must be for points. Throws InputError.
    [[nodiscard]] Source pointsOf(const Request& request, const Progress& progress = ignoreProgress);

    /// For whoever reads files beside it, and must check them afterwards.
    [[nodiscard]] io::FileOpener& files() { return files_; }

    /// Runs `use` with the chosen device. After a GpuError, the next use opens it afresh.
    void withDevice(const gpu::DeviceChoice& choice, const std::function<void(gpu::Device&)>& use);

private:
    struct OpenFile {
        FileSpec spec;
        std::vector<std::filesystem::file_time_type> modified;
        io::PointFile contents;
        io::Watchlist watched;
    };

    [[nodiscard]] Result analyze(const Request& request, const StageProgress& progress,
                                 const Preview& preview);
    [[nodiscard]] OpResult analyze(const OpRequest& request, const StageProgress& progress);

    template <class SideType>
    void runSides(Compared<SideType>& result, Engines engines, const gpu::DeviceChoice& choice,
                  const auto& onCpu, const auto& onGpu, const std::function<void()>& between = {});

    void runEngines(Result& result, const Source& source, const Binning& binning, const gpu::Kernel& kernel,
                    const StageProgress& progress, const Preview& preview);
    void compute(Result& result, const std::optional<Source>& source, const StageProgress& progress,
                 const Preview& preview);
    void closeFile();
    [[nodiscard]] const io::PointFile& read(const FileSpec& spec, const Progress& progress);

    Use use_;
    io::FileOpener files_; ///< which watches those of the current run
    std::optional<OpenFile> file_;
    gpu::DeviceChoice choice_;
    std::unique_ptr<gpu::Device> device_;
};

} // namespace segscope
