#include "app/run/foreign.h"

#include "core/audit/judge.h"
#include "core/audit/segment_sum.h"
#include "core/cpu/engine.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "gpu/user/shader_process.h"

#include <format>

namespace segscope {

namespace {

/// The observed array's shape, less any axes of length 1 that keep it from being a grid.
std::optional<Shape> gridOf(const Array& observed) {
    Dimensions shape = observed.shape;
    if (shape.size() > 2) {
        std::erase(shape, 1);
    }
    return shape.size() == 2 ? std::optional(Shape(shape[0], shape[1])) : std::nullopt;
}

/// Opens arrays, and keeps few of their pages in memory while they are read.
class ArrayReader {
public:
    ArrayReader(io::FileOpener& files, std::optional<io::Quotes> quotes) : files_(files), quotes_(quotes) {}

    [[nodiscard]] io::SavedArray numbers(const io::ArrayName& name) {
        return kept(io::readNumbers(files_, name, quotes_));
    }
    [[nodiscard]] Array summands(const io::ArrayName& name) {
        return kept(io::readSummands(files_, name, quotes_)).array;
    }

    /// For work whose own memory grows with the bins. With few of them, the pages are better kept for the
    /// next pass.
    [[nodiscard]] Progress releasing(Progress progress, std::size_t bins) const {
        constexpr std::size_t manyBins = std::size_t{1} << 20U;
        return bins < manyBins ? progress : segscope::releasing(storage_, std::move(progress));
    }

private:
    io::SavedArray kept(io::SavedArray numbers) {
        storage_.push_back(numbers.storage);
        return numbers;
    }

    io::FileOpener& files_;
    std::optional<io::Quotes> quotes_;
    std::vector<MappedFile> storage_;
};

io::SavedArray readObserved(ArrayReader& reader, const io::ArrayName& name) {
    io::SavedArray observed = reader.numbers(name);
    if (const std::size_t count = observed.array.values.count; count == 0 || count > maxBins) {
        throw InputError(std::format("{}: it has {}, and an observed output has from 1 to {} (2^26)",
                                     printable(name.text()), counted(count, "element"), grouped(maxBins)));
    }
    return observed;
}

[[noreturn]] void refuseSize(const Request& request, const Array& observed, std::string_view cause) {
    throw InputError(std::format("{}: its shape is {}, {}", printable(nameOf(request.subject)),
                                 formatShape(observed.shape), cause));
}

Binning binningFor(const Request& request, const Source& points,
                   const std::optional<io::SavedArray>& observed, const Progress& progress) {
    GridSpec grid = request.grid;
    auto* plane = std::get_if<PlaneSpec>(&grid);
    if (plane == nullptr || !observed) {
        return binningOf(grid, points, progress);
    }
    const std::size_t count = observed->array.values.count;
    if (points.xAlone()) {
        plane->shape = Shape(plane->asObserved ? count : plane->shape.nx(), 1);
    }
    if (plane->asObserved && !points.xAlone()) {
        const std::optional<Shape> shape = gridOf(observed->array);
        plane->shape = shape.value_or(audit::folded(count));
        if (!shape && plane->shape.nx() != plane->shape.ny()) {
            refuseSize(request, observed->array,
                       "which does not tell the bins on each axis; give them with --bins NXxNY");
        }
    } else if (plane->shape.bins() != count) {
        refuseSize(request, observed->array,
                   std::format("and --bins {}x{} needs {}", plane->shape.nx(), plane->shape.ny(),
                               counted(plane->shape.bins(), "element")));
    }
    return binningOf(grid, points, progress);
}

/// Whether out[ids[i][j]][j] takes value [i][j], as in torch.scatter_add_. Ids that number a whole grid would
/// reach past its first axis.
bool scattersAlongRows(const Array& ids, const Array& observed, const IdsSpec& spec) {
    if (ids.shape.size() != 2 || observed.shape.size() != 2 || ids.shape[1] != observed.shape[1] ||
        ids.shape[1] < 2) {
        return false;
    }
    const auto rows = static_cast<double>(observed.shape[0]);
    return spec.segments ? spec.segments == observed.shape[0]
                         : allOf(ids.values, [&](double id) { return !(id >= rows); });
}

diagnosis::Rows readRows(ArrayReader& reader, const Request& request, const IdsSpec& spec,
                         const std::optional<io::SavedArray>& observed) {
    const Array ids = reader.numbers(spec.ids).array;
    const auto data = spec.data ? std::optional(reader.summands(*spec.data)) : std::nullopt;
    diagnosis::SegmentArrays arrays;
    try {
        arrays = audit::pairArrays(ids, data);
    } catch (const InputError& error) {
        throw InputError(std::format("{}: {}", printable(spec.ids.text()), error.what()));
    }
    if (observed && scattersAlongRows(ids, observed->array, spec)) {
        arrays.width = static_cast<std::uint32_t>(ids.shape[1]);
        arrays.idForEachValue = true;
    }
    if (!observed && !spec.segments) {
        throw InputError("with no observed output to count them in, the ids need --segments");
    }
    const std::uint64_t segments =
        spec.segments.value_or(observed ? observed->array.values.count / arrays.width : 0);
    if (observed && (segments > maxBins || segments * arrays.width != observed->array.values.count)) {
        refuseSize(request, observed->array,
                   std::format("and must have {} for each {}", counted(arrays.width, "element"),
                               spec.segments ? "of " + counted(segments, "segment")
                                             : "segment, as the data has for each id"));
    }
    return diagnosis::segmentRows(arrays, segments);
}

Shape pictureOf(const IdsSpec& spec, Shape extent, const std::optional<io::SavedArray>& observed) {
    if (spec.picture && spec.picture->bins() != extent.bins()) {
        throw InputError(std::format("--bins {}x{} cannot lay out {}", spec.picture->nx(), spec.picture->ny(),
                                     counted(extent.bins(), "sum")));
    }
    const std::optional<Shape> own = observed ? gridOf(observed->array) : std::nullopt;
    const Shape squarest = extent.ny() > 1 ? extent : audit::folded(extent.bins());
    return spec.picture.value_or(own && own->nx() > 1 && own->ny() > 1 && extent.ny() == 1 ? *own : squarest);
}

io::SavedArray runShader(Result& result, const gpu::UserKernel& kernel, const diagnosis::Rows& rows,
                         double& seconds, const StageProgress& progress) {
    gpu::ShaderProcess process(kernel, result.request.device, during(progress, "Compiling"));
    result.device = process.device();
    const Stopwatch watch;
    Array bins = process.run(rows, during(progress, "Running your shader"));
    seconds = watch.seconds();
    if (result.binning) {
        bins.shape = {result.shape().nx(), result.shape().ny()};
    }
    constexpr std::array types{"", "int32", "uint32", "float32"};
    return {.array = bins,
            .type = types[static_cast<std::size_t>(process.interface().bins)],
            .precision = precisionOf(bins.values.type)};
}

} // namespace

void judgeForeign(Result& result, io::FileOpener& files, const std::optional<Source>& points,
                  const StageProgress& progress, const Preview& preview) {
    const Request& request = result.request;
    const auto* ids = std::get_if<IdsSpec>(&request.source);
    ArrayReader reader(files, ids != nullptr ? ids->quotes : std::nullopt);
    std::optional<io::SavedArray> observed = request.observed() != nullptr
                                                 ? std::optional(readObserved(reader, *request.observed()))
                                                 : std::nullopt;

    diagnosis::Rows rows;
    const Progress summing = during(progress, "Binning on the CPU");
    if (points) {
        const Binning& binning = result.binning.emplace(
            binningFor(request, *points, observed, during(progress, "Finding the range")));
        rows = diagnosis::pointRows(*points, binning);
        const Stopwatch watch;
        result.reference = {.histogram = cpu::bin(*points, binning, summing), .seconds = watch.seconds()};
    } else {
        const auto& spec = std::get<IdsSpec>(request.source);
        rows = readRows(reader, request, spec, observed);
        const Shape picture = pictureOf(spec, rows.extent, observed);
        const Stopwatch watch;
        result.reference = {.histogram =
                                audit::sumSegments(rows, picture, reader.releasing(summing, picture.bins())),
                            .seconds = watch.seconds()};
    }
    result.rows = rows;
    if (request.engines == Engines::Cpu) {
        return;
    }

    double seconds = 0;
    if (!observed) {
        if (preview) {
            preview(result);
        }
        rows = diagnosis::asIds(rows);
        observed = runShader(result, *request.shader(), rows, seconds, progress);
    }
    audit::Judgement judgement =
        audit::judge(rows, std::move(result.reference->histogram), observed->array, observed->precision,
                     request.tolerance, reader.releasing(during(progress, "Diagnosing"), rows.extent.bins()));
    result.reference->histogram = std::move(judgement.reference);
    result.observed = {.histogram = std::move(judgement.observed), .seconds = seconds};
    result.difference = std::move(judgement.difference);
    result.diagnosis = std::move(judgement.diagnosis);
    result.foreign = {
        .type = observed->type, .shape = observed->array.shape, .tolerated = judgement.tolerated};
}

} // namespace segscope
