#include "core/scatter/segment_sum.h"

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

/// The engines take only integers, so floats are copied, with -1 for a NaN.
Array integerIds(const SegmentArrays& arrays) {
    if (!formatOf(arrays.ids.type).isFloat()) {
        return {.shape = {arrays.ids.count}, .values = arrays.ids, .owner = arrays.owner};
    }
    std::vector<std::int64_t> ids = largeVector<std::int64_t>(arrays.ids.count);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const double id = numberOf(arrays.ids[i], arrays.ids.type);
        ids[i] = std::isnan(id) ? -1 : static_cast<std::int64_t>(std::clamp(id, -farthestId, farthestId));
    }
    return arrayOf(std::move(ids));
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
    if (arrays.data->count != ids.values.count && data->shape.size() > rank) {
        const std::uint64_t width = elementCount(std::span(data->shape).subspan(rank));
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
    const Values values = arrays.values().value_or(Values{.count = arrays.items(), .stride = 0});
    return {.data = {.shape = {values.count}, .values = values, .owner = arrays.owner},
            .resultShape = arrays.width == 1 ? Dimensions{segments} : extent.dimensions(),
            .step = Scatter{.map = {.name = "ids",
                                    .indices = integerIds(arrays),
                                    .bounds = {segments},
                                    .width = arrays.width,
                                    .dropNegative = true,
                                    .indexForEachItem = arrays.idForEachValue},
                            .source = {},
                            .reduce = arrays.weighted() ? Reduce::Sum : Reduce::Count,
                            .skipsNotFinite = arrays.skipsNotFinite,
                            .itemsWithoutValue = arrays.items() - values.count},
            .resultType = formatOf(values.type).isFloat() ? ElementType::Float64 : ElementType::Int64,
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
    std::get<Scatter>(operation.step).reduce = arrays.data ? Reduce::Sum : Reduce::Count;
    operation.resultShape = operation.layout.value_or(Shape(1, 1)).dimensions();
    operation.resultType = ElementType::Float64;
    return operation;
}

} // namespace segscope::ops
