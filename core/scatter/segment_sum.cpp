#include "core/scatter/segment_sum.h"

#include "core/sum/value_statistics.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <cmath>
#include <format>

namespace segscope::ops {
namespace {

/// Far past any segment, and far from overflowing.
constexpr double farthestId = 0x1p53;

void checkWhole(const Array& ids) {
    for (std::size_t i = 0; formatOf(ids.values.type).isFloat() && i < ids.values.count; ++i) {
        if (const double id = numberOf(ids.values[i], ids.values.type);
            id != std::trunc(id) && !std::isnan(id)) {
            throw InputError(std::format("ids{} = {} is not a whole number",
                                         formatPlace(placeOf(i, ids.shape)),
                                         formatElement(ids.values[i], ids.values.type)),
                             "ids");
        }
    }
}

/// What the engines take: integer ids that need no wrapping, and data with each row's values together.
struct PlainRows {
    Array ids;
    Array data;
    Lowering lowering{};
};

/// Ids are copied only where they must change. A NaN, and an id that is ignored, become -1.
Array integerIds(const SegmentArrays& arrays, std::uint64_t segments) {
    const bool floats = formatOf(arrays.ids.type).isFloat();
    if (!floats && !arrays.wrapsNegative && !arrays.ignored) {
        return {.shape = {arrays.ids.count}, .values = arrays.ids, .owner = arrays.owner};
    }
    std::vector<std::int64_t> ids = largeVector<std::int64_t>(arrays.ids.count);
    const auto count = static_cast<std::int64_t>(segments);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const double id = numberOf(arrays.ids[i], arrays.ids.type);
        if (std::isnan(id) || arrays.isIgnored(i)) {
            ids[i] = -1;
            continue;
        }
        ids[i] = static_cast<std::int64_t>(std::clamp(id, -farthestId, farthestId));
        if (arrays.wrapsNegative && ids[i] < 0) {
            ids[i] = ids[i] < -count ? count : ids[i] + count;
        }
    }
    return arrayOf(std::move(ids));
}

double ignoredWeightOf(const SegmentArrays& arrays, const Values& values) {
    const std::uint64_t inner = arrays.width / arrays.order.outer;
    std::vector<double> ignored;
    for (std::size_t i = 0; i < values.count; ++i) {
        if (arrays.isIgnored(arrays.idForEachValue ? i : i / inner % arrays.ids.count)) {
            ignored.push_back(numberOf(values[i], values.type));
        }
    }
    return finiteTotal(arrayOf(std::move(ignored)).values);
}

/// The initial output becomes one more row for each segment.
template <class Number>
void appendInitial(PlainRows& rows, const SegmentArrays& arrays, const Values& initial) {
    const std::uint64_t idsInRow = arrays.idForEachValue ? arrays.width : 1;
    const std::uint64_t valuesForId = arrays.width / idsInRow;
    const std::uint64_t segments = initial.count / arrays.width;
    std::vector<std::int64_t> ids = numbersOf<std::int64_t>(rows.ids.values);
    std::vector<bool> dropped(segments * idsInRow);
    for (std::size_t i = 0; arrays.excludesInitial && i < ids.size(); ++i) {
        if (const auto id = static_cast<std::uint64_t>(ids[i]); id < segments) {
            dropped[id * idsInRow + i % idsInRow] = true;
        }
    }
    std::vector<Number> data = numbersOf<Number>(rows.data.values);
    const std::vector<Number> start = numbersOf<Number>(initial);
    for (std::size_t i = 0; i < dropped.size(); ++i) {
        ids.push_back(dropped[i] ? -1 : static_cast<std::int64_t>(i / idsInRow));
    }
    for (std::size_t i = 0; i < start.size(); ++i) {
        data.push_back(dropped[i / valuesForId] ? 0 : start[i]);
    }
    rows.ids = arrayOf(std::move(ids));
    rows.data = arrayOf(std::move(data));
    rows.lowering.initial = std::ssize(dropped);
    rows.lowering.initialDropped = std::ranges::count(dropped, true);
}

PlainRows plainRowsOf(const SegmentArrays& arrays, std::uint64_t segments) {
    const Values values = arrays.values().value_or(Values{.count = arrays.items(), .stride = 0});
    const std::uint64_t length = arrays.items() / arrays.width;
    const std::uint64_t outer = arrays.order.outer;
    PlainRows rows{
        .ids = swapLeadingAxes(integerIds(arrays, segments), arrays.idForEachValue ? outer : 1, length),
        .data = swapLeadingAxes({.shape = {values.count}, .values = values, .owner = arrays.owner}, outer,
                                length),
        .lowering = {.order = arrays.order}};
    if (arrays.ignored) {
        rows.lowering.ignored = std::ranges::count(*arrays.ignored, true);
        rows.lowering.ignoredWeight = arrays.data ? ignoredWeightOf(arrays, values) : 0;
    }
    if (arrays.initial && !formatOf(values.type).isFloat() && holdsIntegers(arrays.initial->values)) {
        appendInitial<std::int64_t>(rows, arrays, arrays.initial->values);
    } else if (arrays.initial) {
        appendInitial<double>(rows, arrays, arrays.initial->values);
    }
    return rows;
}

/// As many as reach the largest id. With one value for each, a few more make the picture square.
std::uint64_t segmentsFor(const SegmentArrays& arrays) {
    double largest = 0;
    for (std::size_t i = 0; i < arrays.ids.count; ++i) {
        largest = std::min(std::fmax(largest, numberOf(arrays.ids[i], arrays.ids.type)), farthestId);
    }
    const auto side = static_cast<std::uint64_t>(std::ceil(std::sqrt(largest + 1)));
    return arrays.width == 1 ? Shape(side, side).bins() : static_cast<std::uint64_t>(largest) + 1;
}

} // namespace

SegmentArrays pairArrays(const Array& ids, const std::optional<Array>& data) {
    checkWhole(ids);
    SegmentArrays arrays{.ids = ids.values,
                         .data = {},
                         .owner = std::make_shared<const std::tuple<Array, std::optional<Array>>>(ids, data)};
    if (!data) {
        return arrays;
    }
    arrays.data = data->values;
    if (data->shape.empty()) {
        arrays.data->count = ids.values.count;
        arrays.data->stride = 0;
    }
    // A column of ids is a vector.
    const std::size_t rank = ids.shape.size() - (ids.shape.size() == 2 && ids.shape[1] == 1 ? 1 : 0);
    const std::uint64_t width =
        elementCount(std::span(data->shape).subspan(std::min(rank, data->shape.size())));
    // With no rows, only the shape tells how wide they would be.
    if (arrays.data->count != ids.values.count || (ids.values.count == 0 && width != 0)) {
        if (width == 0 || width > maxBins) {
            throw InputError(
                std::format("data of shape {} has {} for each id, and may have from 1 to {} (2^26)",
                            formatShape(data->shape), counted(width, "value"), grouped(maxBins)),
                "data");
        }
        arrays.width = static_cast<std::uint32_t>(width);
    }
    return arrays;
}

Operation planSegmentSum(const SegmentArrays& arrays, std::uint64_t segments,
                         const std::optional<Shape>& layout) {
    const Shape extent(segments, arrays.width);
    if (layout && layout->bins() != extent.bins()) {
        throw InputError(std::format(PARAMETER("bins {}x{}") " cannot lay out {}", layout->nx(), layout->ny(),
                                     counted(extent.bins(), arrays.width == 1 ? "segment" : "sum")),
                         "bins");
    }
    const PlainRows rows = plainRowsOf(arrays, segments);
    const bool integers = !formatOf(rows.data.values.type).isFloat() && arrays.reduce != Reduce::Mean;
    return {.data = rows.data,
            .resultShape = arrays.width == 1 ? Dimensions{segments} : extent.dimensions(),
            .step = Scatter{.map = {.name = "ids",
                                    .indices = rows.ids,
                                    .bounds = {segments},
                                    .width = arrays.width,
                                    .dropNegative = true,
                                    .indexForEachItem = arrays.idForEachValue},
                            .source = {},
                            .reduce = arrays.weighted() ? arrays.reduce : Reduce::Count,
                            .skipsNotFinite = arrays.skipsNotFinite,
                            .itemsWithoutValue =
                                arrays.items() - std::min(arrays.items(), rows.data.values.count)},
            .resultType = integers ? ElementType::Int64 : ElementType::Float64,
            .lowering = arrays.order.shape.empty() ? std::nullopt : std::optional(rows.lowering),
            .arrays = arrays,
            .layout = layout.value_or(arrays.width == 1 ? folded(segments) : extent)};
}

Operation planSegmentHeatmap(SegmentArrays arrays, std::optional<std::uint64_t> segments,
                             std::optional<Shape> layout) {
    if (arrays.data && arrays.data->count != arrays.items()) {
        throw InputError(std::format("it has {}, and the data has {}; only an audit takes arrays that differ",
                                     counted(arrays.ids.count, "id"), counted(arrays.data->count, "value")),
                         "ids");
    }
    if (!segments) {
        segments = layout ? std::max(layout->bins() / arrays.width, 1U) : segmentsFor(arrays);
    }
    arrays.skipsNotFinite = true;
    Operation operation = planSegmentSum(arrays, *segments, layout);
    std::get<Scatter>(operation.step).reduce = arrays.data ? arrays.reduce : Reduce::Count;
    operation.empty = arrays.reduce == Reduce::Sum ? 0 : std::numeric_limits<double>::quiet_NaN();
    operation.resultShape = operation.layout.value_or(Shape(1, 1)).dimensions();
    operation.resultType = ElementType::Float64;
    return operation;
}

} // namespace segscope::ops
