#pragma once

#include "core/histogram/axes_spec.h"
#include "core/histogram/binning.h"
#include "core/io/arrays.h"
#include "core/io/query/point_file.h"
#include "core/scatter/operators.h"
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

    /// A second data set for the same grid: another file, another filter, or both. What it lacks is the first
    /// one's.
    std::optional<std::filesystem::path> versus{};
    std::optional<std::string> versusWhere{};

    /// Nothing where there is no second data set.
    [[nodiscard]] std::optional<FileSpec> second() const;
    /// A path may end with a part of its file, as an array's name does.
    [[nodiscard]] std::vector<io::ArrayName> names() const;

    bool operator==(const FileSpec&) const = default;
};

using ArrayOrNumber = std::variant<io::ArrayName, double>;

/// The arrays of an operator, or with none those of a scatter to show or to audit.
struct ArraysSpec {
    const ops::Operator* op = nullptr;
    std::optional<io::ArrayName> ids{};
    std::optional<io::ArrayName> data{};
    std::optional<io::ArrayName> indices{};
    std::optional<io::ArrayName> edges{};
    std::optional<io::ArrayName> offsets{};
    std::optional<ArrayOrNumber> initial{};
    std::optional<ArrayOrNumber> factor{};
    ScatterRules rules{};
    std::optional<std::uint64_t> segments{}; ///< by default as many as were observed, or up to the largest id
    std::optional<Dimensions> shape{};       ///< of an operator's result, or of the picture that folds it
    std::optional<Shape> picture{}; ///< of a segment sum; by default the observed shape, or the squarest
    ops::BadIndices badIndices = ops::BadIndices::Default;
    std::optional<io::Quotes> quotes{}; ///< of those arrays that are text, the observed one too

    /// Those that are files, each after the name of its option.
    [[nodiscard]] std::vector<std::pair<std::string_view, io::ArrayName>> names() const;
};

/// Partial results to merge.
struct PartsSpec {
    std::vector<std::filesystem::path> paths;
};

/// Where the rows come from. The last two are for input that the program made itself.
using SourceSpec = std::variant<GeneratedSpec, FileSpec, ArraysSpec, PartsSpec, Source, ops::Operation>;

/// A scenario may bring a binning that no option could describe.
using GridSpec = std::variant<AxesSpec, Binning>;

enum class Engines : std::uint8_t { Both, Cpu, Gpu };

struct EnginesName {
    std::string_view name;
    std::string_view title;
    Engines value;
};

/// In the order of `Engines`.
inline constexpr std::array enginesNames{
    EnginesName{.name = "both", .title = "CPU and GPU", .value = Engines::Both},
    EnginesName{.name = "cpu", .title = "CPU only", .value = Engines::Cpu},
    EnginesName{.name = "gpu", .title = "GPU only", .value = Engines::Gpu},
};

/// An axis's edges: a saved array, or the numbers themselves.
using EdgesSpec = std::variant<io::ArrayName, std::vector<double>>;

/// What is compared with the CPU: a built-in kernel, the user's shader, or another program's saved output.
using SubjectSpec = std::variant<const gpu::Kernel*, gpu::UserKernel, io::ArrayName>;

/// Everything that decides a result.
struct Request {
    SourceSpec source = GeneratedSpec{};
    GridSpec grid = AxesSpec{};
    std::optional<Reduce> reduce{}; ///< by default, the source's
    Engines engines = Engines::Both;
    gpu::DeviceChoice device{};
    SubjectSpec subject = &gpu::exactKernel();
    Tolerance tolerance{};    ///< the built-in kernels get none
    HistogramLayout layout{}; ///< of an observed histogram
    gpu::Limits limits{};
    std::array<std::optional<EdgesSpec>, maxAxes> edges{}; ///< the loader puts them into the grid

    // What is to be written, which is best known before the run.
    bool keepsPartial = false;
    bool needsPicture = false;
    /// Where no one will read the result's points, a file's may be binned as they are read, in batches of at
    /// least so many rows. With 0, all are kept.
    std::size_t batchRows = 0;

    /// Null unless this is an audit.
    [[nodiscard]] const io::ArrayName* observed() const { return std::get_if<io::ArrayName>(&subject); }
    [[nodiscard]] const gpu::UserKernel* shader() const { return std::get_if<gpu::UserKernel>(&subject); }
    /// Whether the rows are points, which a grid applies to.
    [[nodiscard]] bool hasPoints() const {
        return std::holds_alternative<GeneratedSpec>(source) || std::holds_alternative<FileSpec>(source) ||
               std::holds_alternative<Source>(source);
    }
    [[nodiscard]] bool hasBuiltInKernel() const {
        return std::holds_alternative<const gpu::Kernel*>(subject);
    }

    /// The files that it reads.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
    /// When each was last written.
    [[nodiscard]] std::vector<std::filesystem::file_time_type> stamps() const;
};

/// As it is typed after --kernel or --observed.
[[nodiscard]] std::string nameOf(const SubjectSpec& subject);

/// A built-in kernel's name, or a shader's file. Throws InputError.
[[nodiscard]] SubjectSpec kernelNamed(std::string_view name);

/// Throws InputError for whatever is wrong with a request that can be told without reading its files.
void validate(const Request& request);

/// Throws InputError.
[[nodiscard]] Source sourceOf(const GeneratedSpec& spec, const Progress& progress = ignoreProgress);
} // namespace segscope
