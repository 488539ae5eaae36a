#pragma once

#include "core/audit/tolerance.h"
#include "core/histogram/binning.h"
#include "core/io/arrays.h"
#include "core/io/point_file.h"
#include "gpu/device/discovery.h"
#include "gpu/kernels/kernel.h"
#include "gpu/user/interface.h"

#include <filesystem>

namespace segscope {

/// Gives samples a trait of real data, without which some faults never show. They become float32.
struct Treatment {
    std::string_view description;
    void (*apply)(std::array<double, 2>& point, std::uint64_t index, const GaussianParameters& gaussian);
};

struct GeneratedSpec {
    GaussianParameters gaussian;
    std::uint64_t samples = 1'000'000;
    const Treatment* treatment = nullptr;
};

struct FileSpec {
    std::filesystem::path path;
    io::ReadOptions options;
    std::vector<std::filesystem::path> more{}; ///< files with the same columns, whose rows follow

    /// A path may end with a part of its file, as an array's name does.
    [[nodiscard]] std::vector<io::ArrayName> names() const;

    bool operator==(const FileSpec&) const = default;
};

/// The inputs of a segment sum.
struct IdsSpec {
    io::ArrayName ids;
    std::optional<io::ArrayName> data{};
    std::optional<std::uint64_t> segments{}; ///< by default as many as were observed, or up to the largest id
    std::optional<Shape> picture{};          ///< by default the observed shape, or else the squarest
    std::optional<io::Quotes> quotes{};      ///< of those arrays that are text, the observed one too
};

/// Where the rows come from. A ready `Source` is for points that the program made itself.
using SourceSpec = std::variant<GeneratedSpec, FileSpec, IdsSpec, Source>;

struct PlaneSpec {
    Shape shape{256, 256};
    std::optional<Range> range; ///< by default, the source's
    bool asObserved = false;    ///< the observed array's shape takes the place of `shape`
    bool rangeOfXAlone = false; ///< it was given with no y
    bool binsOfXAlone = false;  ///< one count was given, which is too large for both axes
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

/// What is compared with the CPU: a built-in kernel, the user's shader, or another program's saved output.
using Subject = std::variant<const gpu::Kernel*, gpu::UserKernel, io::ArrayName>;

/// Everything that decides a result.
struct Request {
    SourceSpec source = GeneratedSpec{};
    GridSpec grid = PlaneSpec{};
    std::optional<Reduce> reduce{}; ///< by default, the source's
    Engines engines = Engines::Both;
    gpu::DeviceChoice device{};
    Subject subject = &gpu::exactKernel();
    audit::Tolerance tolerance{}; ///< the built-in kernels get none
    gpu::Limits limits{};

    /// Null unless this is an audit.
    [[nodiscard]] const io::ArrayName* observed() const { return std::get_if<io::ArrayName>(&subject); }
    [[nodiscard]] const gpu::UserKernel* shader() const { return std::get_if<gpu::UserKernel>(&subject); }
    /// The files that it reads.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
    /// When each was last written.
    [[nodiscard]] std::vector<std::filesystem::file_time_type> stamps() const;
};

/// As it is typed after --kernel or --observed.
[[nodiscard]] std::string nameOf(const Subject& subject);

/// A built-in kernel's name, or a shader's file. Throws InputError.
[[nodiscard]] Subject kernelNamed(std::string_view name);

/// Throws InputError for whatever is wrong with a request that can be told without reading its files.
void validate(const Request& request);

/// Throws InputError.
[[nodiscard]] Source sourceOf(const GeneratedSpec& spec, const Progress& progress = ignoreProgress);
[[nodiscard]] Binning binningOf(const GridSpec& grid, const Source& source,
                                const Progress& progress = ignoreProgress);

} // namespace segscope
