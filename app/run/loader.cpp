#include "app/run/loader.h"

#include "core/io/arrays.h"
#include "core/scatter/lowering.h"
#include "core/scatter/segment_sum.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

/// With fewer bins, the work needs little memory of its own, and pages are better kept for the next pass.
constexpr std::size_t manyBins = std::size_t{1} << 20U;

/// TensorFlow's operators name their arguments in their own messages.
bool isLowered(const ArraysSpec& spec) {
    return spec.op->accepts("offsets") || spec.offsets || spec.initial || spec.factor ||
           spec.rules != ScatterRules{};
}

/// Puts the file's name before an error that core could only lay on a parameter.
auto namingFiles(const Request& request, const auto& plan) {
    try {
        return plan();
    } catch (const InputError& error) {
        const auto* arrays = std::get_if<ArraysSpec>(&request.source);
        if (error.parameter() == "observed" && request.observed() != nullptr) {
            throw errorIn(request.observed()->label(), error);
        }
        for (const auto& [option, name] : arrays != nullptr ? arrays->names() : ArraysSpec{}.names()) {
            if (option == error.parameter() && (arrays->op == nullptr || isLowered(*arrays))) {
                throw errorIn(name.label(), error);
            }
        }
        throw;
    }
}

/// `open(read, name)` gives a `SavedArray`.
ops::Arguments argumentsOf(const Request& request, const ArraysSpec& spec, const auto& open) {
    const auto real = [&](const std::optional<io::ArrayName>& name) -> std::optional<Array> {
        if (!name) {
            return std::nullopt;
        }
        const io::SavedArray saved = open(spec.op != nullptr ? io::readSummands : io::readNumbers, *name);
        return !saved.isComplex() ? saved.array
                                  : throw InputError(std::format("{}: it is {}, and must be real",
                                                                 name->label(), saved.type));
    };
    const auto number = [](double value) {
        const Array scalar = arrayOf<double>({value}, Dimensions{});
        return holdsIntegers(scalar.values) ? arrayOf(numbersOf<std::int64_t>(scalar.values), Dimensions{})
                                            : scalar;
    };
    ops::Arguments arguments{.ids = real(spec.ids),
                             .indices = real(spec.indices),
                             .edges = real(spec.edges),
                             .segments = spec.segments,
                             .badIndices = spec.badIndices,
                             .offsets = real(spec.offsets),
                             .reduce = request.reduce,
                             .rules = spec.rules};
    if (spec.data) {
        const io::SavedArray data = open(io::readSummands, *spec.data);
        arguments.data = data.array;
        arguments.complex = data.isComplex();
    }
    if (spec.initial) {
        const auto* name = std::get_if<io::ArrayName>(&*spec.initial);
        arguments.initial =
            name != nullptr ? open(io::readSummands, *name).array : number(std::get<double>(*spec.initial));
    }
    if (spec.factor) {
        const auto* name = std::get_if<io::ArrayName>(&*spec.factor);
        arguments.factor = name != nullptr ? real(*name) : number(std::get<double>(*spec.factor));
    }
    return arguments;
}

/// With no output to audit, for a heatmap or for the user's shader.
ops::Operation planSegments(const Request& request, const ArraysSpec& spec, const ops::Arguments& arguments) {
    const bool plain = arguments.ids && !arguments.indices && !arguments.needsLowering();
    const ops::SegmentArrays arrays = plain ? ops::pairArrays(*arguments.ids, arguments.data)
                                            : ops::lower(arguments, ops::outputShapeOf(arguments));
    const std::optional<std::uint64_t> segments = plain ? spec.segments : arrays.order.segments;
    if (request.hasBuiltInKernel()) {
        return ops::planSegmentHeatmap(arrays, segments, spec.picture);
    }
    if (!segments) {
        throw InputError("with no observed output to count them in, the ids need " PARAMETER("segments"));
    }
    return ops::planSegmentSum(arrays, *segments, spec.picture);
}

/// A 2D result's own shape, or the one into which it is folded.
Loaded loadedOperator(const ops::Operation& operation, const std::optional<Dimensions>& fold,
                      bool needsPicture) {
    const Dimensions& own = operation.lowering ? operation.lowering->order.shape : operation.resultShape;
    const std::uint64_t count = elementCount(own);
    if (fold && (fold->size() != 2 || elementCount(*fold) != count)) {
        throw InputError(std::format(PARAMETER("shape") " lays the result out as a picture, so it must be "
                                                        "two lengths whose product is {}, not {}",
                                     grouped(count), formatShape(*fold)));
    }
    const Dimensions& shape = fold ? *fold : own;
    const bool drawable = shape.size() == 2 && count != 0 && count <= maxBins;
    if (needsPicture && !drawable) {
        throw InputError(std::format("a heatmap needs a 2D result of 1 to 2^26 elements, or " PARAMETER(
                                         "shape D0,D1") " to fold one, and this one has shape {}",
                                     formatShape(own)));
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
        return observed ? binningFor(observed->array, *axes, points, request.layout, scan)
                        : binningOf(*axes, points, scan);
    });
    return {.problem = HistogramProblem{.points = points, .binning = binning, .layout = request.layout},
            .observed = observed,
            .picture = Shape::of(binning.shape()),
            .file = file,
            .release = file ? file->releasing(ignoreProgress) : ignoreProgress};
}

Loaded Loader::loadSegments(const Request& request, const ArraysSpec& spec) {
    std::vector<MappedFile> storage;
    const auto open = [&](const auto& readArray, const io::ArrayName& name) {
        io::SavedArray saved = readArray(files_, name, spec.quotes);
        storage.push_back(saved.storage);
        return saved;
    };
    const auto observed = request.observed() != nullptr
                              ? std::optional<ObservedArray>(open(io::readNumbers, *request.observed()))
                              : std::nullopt;
    const ops::Arguments arguments = argumentsOf(request, spec, open);
    const Problem problem = namingFiles(request, [&] {
        return observed ? scatterFor(*observed, arguments, spec.picture)
                        : planSegments(request, spec, arguments);
    });
    const Shape picture = layoutOf(problem);
    return {.problem = problem,
            .observed = observed,
            .picture = picture,
            .release = picture.bins() < manyBins ? ignoreProgress : releasing(storage, ignoreProgress)};
}

Loaded Loader::loadOperator(const Request& request, const ArraysSpec& spec) {
    ops::Arguments arguments = argumentsOf(request, spec, [&](const auto& read, const io::ArrayName& name) {
        return read(files_, name, spec.quotes);
    });
    const bool takesShape = spec.op->accepts("shape");
    arguments.shape = takesShape ? spec.shape : std::nullopt;
    arguments.empty = request.tolerance.empty;
    return loadedOperator(namingFiles(request, [&] { return spec.op->plan(arguments); }),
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
