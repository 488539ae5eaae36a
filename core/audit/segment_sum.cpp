#include "core/audit/segment_sum.h"

#include "core/cpu/block.h"
#include "core/cpu/blocks.h"
#include "core/cpu/operators.h"
#include "core/error.h"
#include "core/sum/census.h"
#include "core/text.h"

#include <format>

namespace segscope::audit {

namespace {

void checkWhole(const Array& ids) {
    for (std::size_t i = 0; formatOf(ids.values.type).isFloat() && i < ids.values.count; ++i) {
        if (const auto id = static_cast<double>(numberOf(ids.values[i], ids.values.type));
            id != std::trunc(id) && !std::isnan(id)) {
            throw InputError(std::format("ids{} = {} is not a whole number",
                                         formatPlace(placeOf(i, ids.shape)),
                                         formatElement(ids.values[i], ids.values.type)));
        }
    }
}

/// `count` elements that are all the first of `array`.
Array repeated(Array array, std::uint64_t count) {
    array.shape = {count};
    array.values.count = count;
    array.values.stride = 0;
    return array;
}

/// Each row's bin, and one more for those that have none.
Array binsOf(const diagnosis::Rows& rows, const Progress& progress) {
    std::vector<std::int32_t> bins(rows.count);
    cpu::forEachBlock(rows.count, 0, {}, progress, [&](std::size_t first, std::size_t count) {
        cpu::Block<diagnosis::Row> block;
        rows.read(first, std::span(block).first(count));
        for (std::size_t i = 0; i < count; ++i) {
            bins[first + i] =
                static_cast<std::int32_t>(std::min(block[i].binIn(rows.extent), rows.extent.bins()));
        }
    });
    return arrayOf(std::move(bins));
}

/// In a type that no sum overflows, or is rounded to before it is compared.
Array widened(const Values& data, std::uint64_t count) {
    const Values used = data.slice(0, data.count < count ? 1 : count);
    const Array copy = formatOf(data.type).isFloat() ? arrayOf(numbersOf<double>(used))
                                                     : arrayOf(numbersOf<std::int64_t>(used));
    return used.count < count ? repeated(copy, count) : copy;
}

} // namespace

diagnosis::SegmentArrays pairArrays(const Array& ids, const std::optional<Array>& data) {
    checkWhole(ids);
    diagnosis::SegmentArrays arrays{
        .ids = ids.values,
        .data = {},
        .owner = std::make_shared<const std::tuple<Array, std::optional<Array>>>(ids, data)};
    if (!data) {
        return arrays;
    }
    arrays.data = data->shape.empty() ? repeated(*data, ids.values.count).values : data->values;
    // A column of ids is a vector.
    const std::size_t rank = ids.shape.size() - (ids.shape.size() == 2 && ids.shape[1] == 1 ? 1 : 0);
    if (arrays.data->count != ids.values.count && data->shape.size() > rank) {
        const std::uint64_t width = elementCount(std::span(data->shape).subspan(rank));
        if (width == 0 || width > maxBins) {
            throw InputError(
                std::format("data of shape {} has {} for each id, and may have from 1 to {} (2^26)",
                            formatShape(data->shape), counted(width, "value"), grouped(maxBins)));
        }
        arrays.width = static_cast<std::uint32_t>(width);
    }
    return arrays;
}

Histogram sumSegments(const diagnosis::Rows& rows, Shape shape, const Progress& progress) {
    const std::uint32_t bins = shape.bins();
    const ops::Scatter scatter{
        .map = {.name = "ids", .indices = binsOf(rows, progress), .bounds = {bins + 1}}, .source = {}};
    const auto sumOf = [&](const Array& data) {
        return cpu::run({.data = data, .resultShape = {bins + 1}, .step = scatter}, progress).result;
    };
    const diagnosis::SegmentArrays arrays = rows.arrays.value_or(diagnosis::SegmentArrays{});

    const Array counts = sumOf(repeated(arrayOf(std::vector<std::int64_t>{1}), rows.count));
    Histogram histogram{.grid = Grid(shape), .ledger = {.input = static_cast<std::int64_t>(arrays.items())}};
    std::ranges::copy(numbersOf<std::int64_t>(counts.values.slice(0, bins)), histogram.grid.counts().begin());
    histogram.ledger.binned = histogram.grid.total();
    histogram.ledger[Skip::BadId] = counts.values.integerAt(bins);
    histogram.ledger.noValue = histogram.ledger.input - static_cast<std::int64_t>(rows.count);
    if (!rows.weighted || !arrays.data) {
        return histogram;
    }

    const Array data = widened(*arrays.data, rows.count);
    Array sums = sumOf(data);
    WeightLedger weights{.input = finiteTotal(data.values),
                         .binned = finiteTotal(sums.values.slice(0, bins))};
    weights.skipped[static_cast<std::size_t>(Skip::BadId)] = finiteTotal(sums.values.slice(bins, 1));
    sums.shape = {shape.nx(), shape.ny()};
    sums.values.count = bins;
    histogram.weights = weights;
    histogram.reduce = Reduce::Sum;
    histogram.values = sums;
    return histogram;
}

Shape folded(std::uint64_t bins) {
    auto ny = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(bins)));
    while (ny > 1 && bins % ny != 0) {
        --ny;
    }
    return {bins / std::max<std::uint64_t>(ny, 1), ny};
}

} // namespace segscope::audit
