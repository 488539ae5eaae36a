#include "app/run/loader.h"

#include "core/io/arrays.h"
#include "core/scatter/segment_sum.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

/// With fewer bins, the work needs little memory of its own, and pages are better kept for the next pass.
constexpr std::size_t manyBins = std::size_t{1} << 20U;

/// Puts the file's name before an error that core could only lay on a parameter.
auto namingFiles(const Request& request, const auto& plan) {
    try {
        return plan();
    } catch (const InputError& error) {
        const auto* arrays = std::get_if<ArraysSpec>(&request.source);
        std::optional<io::ArrayName> name;
        if (error.parameter() == "observed") {
            name = *request.observed();
        } else if (arrays != nullptr && (error.parameter() == "ids" || error.parameter() == "data")) {
            name = error.parameter() == "ids" ? arrays->ids : arrays->data;
        }
        if (!name) {
            throw;
        }
        throw errorIn(name->label(), error);
    }
}

/// A 2D result's own shape, or the one into which it is folded.
Loaded loadedOperator(const ops::Operation& operation, const std::optional<Dimensions>& fold,
                      bool needsPicture) {
    const std::uint64_t count = elementCount(operation.resultShape);
    if (fold && (fold->size() != 2 || elementCount(*fold) != count)) {
        throw InputError(std::format(PARAMETER("shape") " lays the result out as a picture, so it must be "
                                                        "two lengths whose product is {}, not {}",
                                     grouped(count), formatShape(*fold)));
    }
    const Dimensions& shape = fold ? *fold : operation.resultShape;
    const bool drawable = shape.size() == 2 && count != 0 && count <= maxBins;
    if (needsPicture && !drawable) {
        throw InputError(std::format("a heatmap needs a 2D result of 1 to 2^26 elements, or " PARAMETER(
                                         "shape D0,D1") " to fold one, and this one has shape {}",
                                     formatShape(operation.resultShape)));
    }
    return {.problem = operation, .picture = drawable ? std::optional(Shape::of(shape)) : std::nullopt};
}

} // namespace

Loaded Loader::load(const Request& request, const StageProgress& progress) {
    files_.opened = {};
    if (!std::holds_alternative<FileSpec>(request.source)) {
        file_.reset();
    }
    return files_.opened.whileUnchanged([&] {
        if (const auto* arrays = std::get_if<ArraysSpec>(&request.source)) {
            return arrays->op != nullptr ? loadOperator(request, *arrays) : loadSegments(request, *arrays);
        }
        const auto* operation = std::get_if<ops::Operation>(&request.source);
        return operation != nullptr ? loadedOperator(*operation, {}, request.needsPicture)
                                    : loadPoints(request, progress);
    });
}

Loaded Loader::loadPoints(const Request& request, const StageProgress& progress) {
    std::optional<io::PointFile> file;
    Source points = [&] {
        if (const auto* spec = std::get_if<FileSpec>(&request.source)) {
            return file.emplace(read(*spec, during(progress, "Reading"))).points;
        }
        const auto* generated = std::get_if<GeneratedSpec>(&request.source);
        return generated != nullptr ? sourceOf(*generated, during(progress, "Reading"))
                                    : std::get<Source>(request.source);
    }();
    points = points.reducedBy(request.reduce.value_or(points.reduce()));
    const auto observed = request.observed() != nullptr
                              ? std::optional<ObservedArray>(io::readNumbers(files_, *request.observed()))
                              : std::nullopt;

    const Progress finding = during(progress, "Finding the range");
    const Progress scan = file ? file->releasing(finding) : finding;
    const Binning binning = namingFiles(request, [&] {
        const auto* axes = std::get_if<AxesSpec>(&request.grid);
        if (axes == nullptr) {
            return std::get<Binning>(request.grid);
        }
        return observed ? binningFor(observed->array, *axes, points, scan) : binningOf(*axes, points, scan);
    });
    return {.problem = HistogramProblem{.points = points, .binning = binning},
            .observed = observed,
            .picture = Shape::of(binning.shape()),
            .file = file,
            .release = file ? file->releasing(ignoreProgress) : ignoreProgress};
}

Loaded Loader::loadSegments(const Request& request, const ArraysSpec& spec) {
    if (!spec.ids) {
        throw InputError("a segment sum needs " PARAMETER("ids"));
    }
    std::vector<MappedFile> storage;
    const auto open = [&](const auto& readArray, const io::ArrayName& name) {
        io::SavedArray saved = readArray(files_, name, spec.quotes);
        storage.push_back(saved.storage);
        return saved;
    };
    const auto observed = request.observed() != nullptr
                              ? std::optional<ObservedArray>(open(io::readNumbers, *request.observed()))
                              : std::nullopt;
    const Array ids = open(io::readNumbers, *spec.ids).array;
    const auto data = spec.data ? std::optional(open(io::readSummands, *spec.data).array) : std::nullopt;

    const Problem problem = namingFiles(request, [&] {
        if (observed) {
            return segmentSumFor(observed->array, ids, data, spec.segments, spec.picture);
        }
        if (request.hasBuiltInKernel()) {
            return ops::planSegmentHeatmap(ops::pairArrays(ids, data), spec.segments, spec.picture);
        }
        if (!spec.segments) {
            throw InputError("with no observed output to count them in, the ids need " PARAMETER("segments"));
        }
        return ops::planSegmentSum(ops::pairArrays(ids, data), *spec.segments, spec.picture);
    });
    const Shape picture = layoutOf(problem);
    return {.problem = problem,
            .observed = observed,
            .picture = picture,
            .release = picture.bins() < manyBins ? ignoreProgress : releasing(storage, ignoreProgress)};
}

Loaded Loader::loadOperator(const Request& request, const ArraysSpec& spec) {
    const auto open = [&](const std::optional<io::ArrayName>& name) {
        return name ? std::optional(io::readArray(files_, *name, spec.quotes)) : std::nullopt;
    };
    const bool takesShape = spec.op->accepts("shape");
    return loadedOperator(spec.op->plan({.data = open(spec.data),
                                         .ids = open(spec.ids),
                                         .indices = open(spec.indices),
                                         .edges = open(spec.edges),
                                         .segments = spec.segments,
                                         .shape = takesShape ? spec.shape : std::nullopt,
                                         .badIndices = spec.badIndices}),
                          takesShape ? std::nullopt : spec.shape, request.needsPicture);
}

const io::PointFile& Loader::read(const FileSpec& spec, const Progress& progress) {
    const auto modified = Request{.source = spec}.stamps();
    if (file_ && file_->spec == spec && file_->modified == modified && !file_->watched.anyChanged()) {
        files_.opened = file_->watched;
        return file_->contents;
    }
    file_.reset();
    io::PointFile contents = io::readPoints(files_, spec.names(), spec.options, budget_, progress);
    return file_
        .emplace(OpenFile{
            .spec = spec, .modified = modified, .contents = std::move(contents), .watched = files_.opened})
        .contents;
}

} // namespace segscope
