#include "core/scatter/operators.h"

#include "core/scatter/lowering.h"
#include "core/scatter/segment_sum.h"
#include "core/support/named.h"

#include <algorithm>
#include <format>
#include <utility>

namespace segscope::ops {
namespace {

using Axes = std::span<const std::uint64_t>;

/// The size of an array, were it not empty. An empty one may hide a huge axis, along which positions
/// overflow.
std::uint64_t reachOf(Dimensions shape) {
    std::erase(shape, 0);
    return elementCount(shape);
}

template <class T>
const T& required(const std::optional<T>& argument, std::string_view name) {
    if (!argument) {
        throw InputError(std::format(PARAMETER("{}") " is missing", name), name);
    }
    return *argument;
}

const Array& integers(const std::optional<Array>& argument, std::string_view name) {
    const Array& array = required(argument, name);
    if (const ElementFormat& format = formatOf(array.values.type); format.isFloat()) {
        throw InputError(std::format("{} must be int32 or int64, not {}", name, format.name), name);
    }
    return array;
}

/// Data whose rows are picked by index.
const Array& table(const std::optional<Array>& argument, std::string_view name) {
    const Array& array = required(argument, name);
    if (array.shape.empty()) {
        throw InputError(std::format("{} is a scalar, and needs at least one axis", name));
    }
    if (reachOf(array.shape) > maxTableElements) {
        throw InputError(std::format("{} of shape {} is past the limit of {} (2^31 - 1) elements", name,
                                     formatShape(array.shape), grouped(maxTableElements)));
    }
    return array;
}

/// Picks slices along the first `depth` axes of `shape`.
IndexMap mapInto(Axes shape, std::size_t depth, std::string name, const Array& indices) {
    return {.name = std::move(name),
            .indices = indices,
            .bounds = joined(shape.first(depth), {}),
            .width = elementCount(shape.subspan(depth))};
}

IndexMap segmentMap(Axes shape, const Array& ids) {
    IndexMap map = mapInto(shape, 1, "ids", ids);
    map.dropNegative = true;
    return map;
}

Operation planUnsorted(const Arguments& arguments, Reduce reduce) {
    const Array& data = required(arguments.data, "data");
    const Array& ids = integers(arguments.ids, "ids");
    const std::size_t rank = ids.shape.size();
    const Axes perId = Axes(data.shape).subspan(std::min(rank, data.shape.size()));
    if (const Dimensions expected = joined(ids.shape, perId); data.shape != expected) {
        throw InputError(
            std::format("the shape of ids, {}, must be a prefix of the shape of data, {}. Give data one row "
                        "for every id, so that its shape is {}",
                        formatShape(ids.shape), formatShape(data.shape), formatShape(expected)));
    }
    const Dimensions shape = joined(std::array{required(arguments.segments, "segments")}, perId);
    return {.data = data,
            .resultShape = shape,
            .step = Scatter{.map = segmentMap(shape, ids), .source = {}, .reduce = reduce}};
}

Operation planGradient(const Arguments& arguments, Reduce /*reduce*/) {
    const Array& data = table(arguments.data, "data");
    const Array& ids = integers(arguments.ids, "ids");
    return {.data = data,
            .resultShape = joined(ids.shape, Axes(data.shape).subspan(1)),
            .step = Gather{segmentMap(data.shape, ids)}};
}

void checkSparse(const Array& indices, const Array& ids, std::uint64_t rows) {
    if (indices.shape.size() != 1 || indices.shape != ids.shape) {
        throw InputError(
            std::format("indices and ids must be vectors of one length, and their shapes are {} and {}",
                        formatShape(indices.shape), formatShape(ids.shape)));
    }
    std::int64_t previous = 0;
    for (std::size_t i = 0; i < ids.values.count; ++i) {
        const std::int64_t id = ids.values.integerAt(i);
        if (id < 0) {
            throw InputError(std::format("ids[{}] = {} is negative", i, id), "ids");
        }
        if (id < previous) {
            throw InputError(
                std::format("ids must be sorted, and ids[{}] = {} follows {}. Sort ids and indices together",
                            i, id, previous),
                "ids");
        }
        previous = id;
        if (const std::int64_t index = indices.values.integerAt(i);
            index < 0 || std::cmp_greater_equal(index, rows)) {
            throw InputError(
                std::format("indices[{}] = {} is outside the {} of data", i, index, counted(rows, "row")),
                "indices");
        }
    }
}

Operation planSparse(const Arguments& arguments, Reduce reduce) {
    const Array& data = table(arguments.data, "data");
    const Array& indices = integers(arguments.indices, "indices");
    const Array& ids = integers(arguments.ids, "ids");
    checkSparse(indices, ids, data.shape[0]);

    const std::size_t count = ids.values.count;
    const std::uint64_t needed =
        count == 0 ? 0 : static_cast<std::uint64_t>(ids.values.integerAt(count - 1)) + 1;
    const std::uint64_t segments = arguments.segments.value_or(needed);
    if (segments < needed) {
        throw InputError(std::format("ids[{}] = {} needs " PARAMETER("segments") " of at least {}, not {}",
                                     count - 1, needed - 1, needed, segments),
                         "segments");
    }
    const Dimensions shape = joined(std::array{segments}, Axes(data.shape).subspan(1));
    return {.data = data,
            .resultShape = shape,
            .step = Scatter{.map = segmentMap(shape, ids),
                            .source = mapInto(data.shape, 1, "indices", indices),
                            .reduce = reduce}};
}

Operation planScatter(const Arguments& arguments, Reduce reduce) {
    const Array& data = required(arguments.data, "data");
    Array indices = integers(arguments.indices, "indices");
    const Dimensions& shape = required(arguments.shape, "shape");
    // A plain vector is one index, unless there is a slice of data for each of its numbers.
    if (indices.shape.size() == 1 && !shape.empty() &&
        data.shape == joined(indices.shape, Axes(shape).subspan(1))) {
        indices.shape.push_back(1);
    }
    if (indices.shape.empty() || indices.shape.back() == 0 || indices.shape.back() > shape.size()) {
        throw InputError(std::format(
            "indices has shape {}, and its last axis must be from 1 to {}, the rank of " PARAMETER(
                "shape") " {}",
            formatShape(indices.shape), shape.size(), formatShape(shape)));
    }
    const std::size_t depth = indices.shape.back();
    const Dimensions expected =
        joined(Axes(indices.shape).first(indices.shape.size() - 1), Axes(shape).subspan(depth));
    if (data.shape != expected) {
        throw InputError(std::format(
            "data has shape {}, and indices of shape {} into {} need data of shape {}",
            formatShape(data.shape), formatShape(indices.shape), formatShape(shape), formatShape(expected)));
    }
    return {.data = data,
            .resultShape = shape,
            .step =
                Scatter{.map = mapInto(shape, depth, "indices", indices), .source = {}, .reduce = reduce}};
}

/// What an empty segment is to hold must be a value of the result's type.
void checkEmpty(double empty, ElementType type) {
    const double limit = std::ldexp(1, static_cast<int>(formatOf(type).bits) - 1);
    if (!formatOf(type).isFloat() && (empty != std::trunc(empty) || empty < -limit || empty >= limit)) {
        throw InputError(std::format(PARAMETER("empty {}") " is no {}", empty, formatOf(type).name), "empty");
    }
}

/// Any scatter, by way of a segment sum's arrays.
Operation planLowered(const Arguments& given, Reduce reduce) {
    const Array& data = required(given.data, "data");
    Arguments arguments = given;
    arguments.reduce = given.reduce.value_or(reduce);
    if (arguments.reduce == Reduce::Prod || arguments.reduce == Reduce::Count) {
        throw InputError(
            "an operator gives a sum, mean, min or max. A product has no exact form, and can only be audited",
            "reduce");
    }
    const Dimensions shape = outputShapeOf(arguments);
    const SegmentArrays arrays = lower(arguments, shape);
    if (arrays.data.value_or(Values{}).count != arrays.items()) {
        throw InputError(std::format("ids has shape {}, and data of shape {} does not have a row for each",
                                     formatShape(required(given.ids, "ids").shape), formatShape(data.shape)),
                         "ids");
    }
    Operation operation = planSegmentSum(arrays, arrays.order.segments);
    std::get<Scatter>(operation.step).reduce = arrays.reduce;
    // Integers widen where a factor or the initial output may not fit their type.
    const ElementType lowered = operation.data.values.type;
    const bool keepsType = formatOf(data.values.type).isFloat() ||
                           (!formatOf(lowered).isFloat() && extremeFor(arrays.reduce) == Extra::None);
    operation.resultType = keepsType ? data.values.type : lowered;
    checkEmpty(given.empty.value_or(0), operation.resultType);
    operation.empty = given.empty;
    operation.lowering = operation.lowering.value_or(Lowering{});
    operation.lowering->firstBadIndex = firstBadIndexOf(arguments, arrays);
    return operation;
}

Operation planLowerBound(const Arguments& arguments, Reduce /*reduce*/) {
    const Array& data = required(arguments.data, "data");
    const Array& edges = table(arguments.edges, "edges");
    const Axes rows = Axes(edges.shape).first(edges.shape.size() - 1);
    if (!rows.empty() && (data.shape.size() != edges.shape.size() ||
                          !std::ranges::equal(rows, Axes(data.shape).first(rows.size())))) {
        throw InputError(
            std::format("edges has shape {}, and must be a vector, or match data {} on all but the last axis",
                        formatShape(edges.shape), formatShape(data.shape)));
    }
    const Values& values = edges.values;
    for (std::size_t i = 0; i < values.count; ++i) {
        const bool follows = i % edges.shape.back() != 0;
        if (formatOf(values.type).isNan(values[i]) ||
            (follows && values.exactAt(i) < values.exactAt(i - 1))) {
            throw InputError(
                std::format("edges must be sorted, and edges{} = {}{}", formatPlace(placeOf(i, edges.shape)),
                            formatElement(values[i], values.type),
                            follows ? " follows " + formatElement(values[i - 1], values.type) : ""));
        }
    }
    return {.data = data,
            .resultShape = data.shape,
            .step = Search{.edges = edges,
                           .edgesPerRow = edges.shape.back(),
                           .valuesPerRow = rows.empty() ? data.values.count : data.shape.back()},
            .resultType = ElementType::Int32};
}

std::optional<SegmentArrays> arraysOf(const Operation& operation) {
    const auto* scatter = std::get_if<Scatter>(&operation.step);
    const std::uint64_t bins = elementCount(operation.resultShape);
    if (scatter == nullptr || operation.lowering || scatter->source || scatter->reduce != Reduce::Sum ||
        scatter->map.bounds.size() != 1 || bins == 0 || bins > maxBins) {
        return std::nullopt;
    }
    return SegmentArrays{.ids = scatter->map.indices.values,
                         .data = operation.data.values,
                         .width = static_cast<std::uint32_t>(scatter->map.width),
                         .owner = std::make_shared<const Operation>(operation)};
}

constexpr std::string_view unsortedTakes = PARAMETER("data") " " PARAMETER("ids") " " PARAMETER("segments");
constexpr std::string_view sparseTakes =
    PARAMETER("data") " " PARAMETER("indices") " " PARAMETER("ids") " [" PARAMETER("segments") "]";

constexpr std::array all{
    Operator{.name = "unsorted-segment-sum", .takes = unsortedTakes, .planner = planUnsorted},
    Operator{.name = "unsorted-segment-mean",
             .takes = unsortedTakes,
             .planner = planUnsorted,
             .reduce = Reduce::Mean},
    Operator{.name = "unsorted-segment-min",
             .takes = unsortedTakes,
             .planner = planUnsorted,
             .reduce = Reduce::Min},
    Operator{.name = "unsorted-segment-max",
             .takes = unsortedTakes,
             .planner = planUnsorted,
             .reduce = Reduce::Max},
    Operator{.name = "unsorted-segment-sum-grad",
             .takes = PARAMETER("data") " " PARAMETER("ids"),
             .planner = planGradient},
    Operator{.name = "sparse-segment-sum", .takes = sparseTakes, .planner = planSparse},
    Operator{
        .name = "sparse-segment-mean", .takes = sparseTakes, .planner = planSparse, .reduce = Reduce::Mean},
    Operator{.name = "scatter-nd",
             .takes = PARAMETER("indices") " " PARAMETER("data") " " PARAMETER("shape"),
             .planner = planScatter},
    Operator{.name = "scatter",
             .takes = PARAMETER("data") ", and " PARAMETER("ids") ", " PARAMETER("offsets") " or " PARAMETER(
                 "indices") " [" PARAMETER("segments") " or " PARAMETER("shape") "]",
             .planner = planLowered},
    Operator{
        .name = "lower-bound", .takes = PARAMETER("edges") " " PARAMETER("data"), .planner = planLowerBound},
};

} // namespace

Operation Operator::plan(const Arguments& arguments) const {
    const bool lowers = arguments.needsLowering();
    if (lowers && (planner == planGradient || planner == planLowerBound)) {
        throw InputError(
            std::format("{} takes {}, of real numbers, and none of a scatter's options", name, takes));
    }
    if (arguments.reduce.value_or(reduce) != reduce && !accepts("shape")) {
        throw InputError(std::format("{} has a reduction of its own; the operator scatter takes a sum, mean, "
                                     "min or max with " PARAMETER("reduce"),
                                     name),
                         "reduce");
    }
    for (const auto& [parameter, given] : {std::pair{"ids", arguments.ids.has_value()},
                                           {"indices", arguments.indices.has_value()},
                                           {"edges", arguments.edges.has_value()},
                                           {"segments", arguments.segments.has_value()},
                                           {"shape", arguments.shape.has_value()}}) {
        if (given && !accepts(parameter) && !(lowers && parameter == std::string_view("indices"))) {
            throw InputError(std::format("{} takes {}, and not " PARAMETER("{}"), name, takes, parameter),
                             parameter);
        }
    }
    try {
        Operation operation = (lowers ? planLowered : planner)(arguments, reduce);
        if (reachOf(operation.resultShape) > maxResultElements) {
            throw InputError(std::format("a result of shape {} is past the limit of {} (2^28) elements",
                                         formatShape(operation.resultShape), grouped(maxResultElements)));
        }
        operation.name = name;
        operation.badIndices = arguments.badIndices;
        operation.arrays = arraysOf(operation);
        return operation;
    } catch (const InputError& error) {
        throw errorIn(name, error);
    }
}

std::span<const Operator> operators() {
    return all;
}

const Operator& findOperator(std::string_view name) {
    return findNamed(all, name, "operator");
}

} // namespace segscope::ops
