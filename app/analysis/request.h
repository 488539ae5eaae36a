#pragma once

#include "core/binning.h"
#include "core/io/point_file.h"
#include "gpu/discovery.h"
#include "gpu/kernels/kernel.h"

#include <filesystem>

namespace segscope {

struct GeneratedSpec {
    GaussianParameters gaussian;
    std::uint64_t samples = 1'000'000;
};

struct FileSpec {
    std::filesystem::path path;
    io::ReadOptions options;

    bool operator==(const FileSpec&) const = default;
};

/// Where the points come from. A ready `Source` is for points that the program made itself.
using SourceSpec = std::variant<GeneratedSpec, FileSpec, Source>;

struct PlaneSpec {
    Shape shape{256, 256};
    std::optional<Range> range; ///< by default, the source's
};

using GridSpec = std::variant<PlaneSpec, LowerBoundBinning>;

enum class Engines : std::uint8_t { Both, Cpu, Gpu };

struct EnginesName {
    std::string_view name;
    std::string_view title;
    Engines engines;
};

/// In the order of `Engines`.
inline constexpr std::array enginesNames{
    EnginesName{.name = "both", .title = "CPU and GPU", .engines = Engines::Both},
    EnginesName{.name = "cpu", .title = "CPU only", .engines = Engines::Cpu},
    EnginesName{.name = "gpu", .title = "GPU only", .engines = Engines::Gpu},
};

/// Everything that decides a result.
struct Request {
    SourceSpec source = GeneratedSpec{};
    GridSpec grid = PlaneSpec{};
    std::optional<Reduce> reduce{}; ///< by default, the source's
    Engines engines = Engines::Both;
    gpu::DeviceChoice device{};
    const gpu::Kernel* kernel = &gpu::exactKernel();
    gpu::Limits limits{};
};

} // namespace segscope
