#include "app/run/loader.h"

#include "core/io/arrays.h"
#include "core/scatter/lowering.h"
#include "core/scatter/segment_sum.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <QScopeGuard>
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
        first_.reset();
        second_.reset();
        points_.reset();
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

AxesSpec Loader::completed(const Request& request, const std::optional<io::PointFile>& file) {
    AxesSpec axes = std::get<AxesSpec>(request.grid);
    for (std::size_t i = 0; i < maxAxes; ++i) {
        AxisSpec& axis = axes.along[i];
        if (const std::optional<io::Quantity>& quantity = file ? file->quantities[i] : std::nullopt) {
            axis.categories = quantity->categories;
            axis.grain = quantity->grain;
        }
        const std::optional<EdgesSpec>& given = request.edges[i];
        if (!given) {
            continue;
        }
        const auto* name = std::get_if<io::ArrayName>(&*given);
        axis.edges = name != nullptr ? numbersOf<double>(io::readNumbers(files_, *name).array.values)
                                     : std::get<std::vector<double>>(*given);
        try {
            std::ignore = EdgesAxis(axis.edges, axis.kind == AxisKind::Log);
        } catch (const InputError& error) {
            throw errorIn(name != nullptr ? name->label() : std::format(PARAMETER("{}-edges"), "xy"[i]),
                          error);
        }
    }
    return axes;
}

Loaded Loader::loadPoints(const Request& request, const StageProgress& progress) {
    std::optional<io::PointFile> file;
    std::optional<io::PointFile> versus;
    std::vector<Source> sets;
    std::optional<BatchBinner> earlier;
    if (const auto* spec = std::get_if<FileSpec>(&request.source)) {
        // Only the CPU can do without the points: a mismatch is diagnosed from them.
        if (request.batchRows != 0 && request.engines == Engines::Cpu && request.observed() == nullptr &&
            !spec->second() && std::holds_alternative<AxesSpec>(request.grid)) {
            earlier.emplace(completed(request, std::nullopt), request.reduce, request.batchRows);
        }
        const OpenPoints& open = read(*spec, request.grid, progress, earlier ? &*earlier : nullptr);
        sets.push_back(file.emplace(open.first).points);
        if (open.second) {
            sets.push_back(versus.emplace(*open.second).points);
        }
        if (earlier) {
            points_.reset();
        }
    } else {
        const auto* generated = std::get_if<GeneratedSpec>(&request.source);
        sets.push_back(generated != nullptr ? sourceOf(*generated, during(progress, "Reading"))
                                            : std::get<Source>(request.source));
    }
    const Source points = sets[0].reducedBy(request.reduce.value_or(sets[0].reduce()));

    const auto observed = request.observed() != nullptr
                              ? std::optional<ObservedArray>(io::readNumbers(files_, *request.observed()))
                              : std::nullopt;
    const auto releasingBoth = [&](Progress inner) {
        inner = file ? file->releasing(std::move(inner)) : inner;
        return versus ? versus->releasing(std::move(inner)) : inner;
    };
    const Progress scan = releasingBoth(during(progress, "Finding the range"));
    const Binning binning = namingFiles(request, [&] {
        if (const auto* given = std::get_if<Binning>(&request.grid)) {
            return *given;
        }
        const AxesSpec axes = completed(request, file);
        return observed ? binningFor(observed->array, axes, points, request.layout, scan)
                        : binningOf(axes, sets, scan);
    });
    return {.problem = HistogramProblem{.points = points, .binning = binning, .layout = request.layout},
            .observed = observed,
            .picture = Shape::of(binning.shape()),
            .file = file,
            .versus = versus,
            .earlier = earlier && earlier->total() ? earlier : std::nullopt,
            .release = releasingBoth(ignoreProgress)};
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

void Loader::refresh(std::optional<OpenFiles>& files, const FileSpec& spec) {
    const auto modified =
        Request{.source = FileSpec{.path = spec.path, .options = {}, .more = spec.more}}.stamps();
    if (!files || files->names != spec.names() || files->modified != modified) {
        points_.reset();
        files.emplace(spec.names(), modified, io::DataSet(spec.names(), budget_));
    }
}

const Loader::OpenPoints& Loader::read(FileSpec spec, const GridSpec& grid, const StageProgress& progress,
                                       io::PointStream* stream) {
    // The points are the same on a linear, a logarithmic and an integer axis.
    for (std::size_t i = 0; i < maxAxes && std::holds_alternative<AxesSpec>(grid); ++i) {
        const std::optional<AxisKind> kind = std::get<AxesSpec>(grid).along[i].kind;
        spec.options.axes[i] = kind == AxisKind::Log || kind == AxisKind::Integer ? AxisKind::Linear : kind;
    }
    if (!first_ || first_->names != spec.names() || watched_.anyChanged()) {
        first_.reset();
        second_.reset();
        watched_ = {};
    }
    std::optional<FileSpec> other = spec.second();
    refresh(first_, spec);
    if (other && spec.versus) {
        refresh(second_, *other);
    } else {
        second_.reset();
    }
    files_.opened = watched_;
    if (points_ && points_->spec == spec) {
        return *points_;
    }
    points_.reset();
    const auto pointsOf = [&](std::optional<OpenFiles>& files, const io::ReadOptions& options) {
        // A data set keeps what it has read, though the query then fails.
        const auto keepWatching = qScopeGuard([this] { watched_ = files_.opened; });
        return files->data.points(files_, options, progress, stream);
    };
    OpenPoints open{.spec = spec, .first = pointsOf(first_, spec.options), .second = {}};
    open.spec.options.columns = spec.options.suggests ? open.first.choices() : spec.options.columns;
    open.spec.options.suggests = false;
    if (other) {
        other->options.columns = open.first.choices();
        io::shareCategories(
            open.first, open.second.emplace(pointsOf(second_ ? second_ : first_, other->options)), budget_);
    }
    return points_.emplace(std::move(open));
}

} // namespace segscope
