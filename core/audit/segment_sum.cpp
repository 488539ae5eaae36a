#include "core/audit/segment_sum.h"

#include "core/audit/working_memory.h"
#include "core/cpu/accumulator.h"
#include "core/cpu/block.h"
#include "core/sum/value_statistics.h"
#include "core/support/error.h"
#include "core/support/text.h"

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

/// Turns the cells of the bins, and of one more for the rows that have none, into a histogram.
class SegmentSums {
public:
    SegmentSums(Shape shape, const CellLayout& layout, bool weighted)
        : layout_(layout),
          weighted_(weighted),
          type_(formatOf(layout.type).isFloat() ? ElementType::Float64 : ElementType::Int64),
          grid_(shape),
          sums_(type_, weighted ? Dimensions{shape.nx(), shape.ny()} : Dimensions{0}),
          binned_(layout.limbs()),
          dropped_(layout.limbs()) {}

    /// A `CellSink`. Throws InputError where a sum of integers does not fit int64.
    void take(std::size_t first, std::span<const Limb> cells) {
        for (std::size_t bin = first; !cells.empty(); ++bin, cells = cells.subspan(layout_.limbs())) {
            const bool isBin = bin < grid_.shape().bins();
            mergeCell((isBin ? binned_ : dropped_).data(), cells.data(), layout_);
            if (isBin && cells[0] != 0) {
                grid_.counts()[bin] = static_cast<std::int64_t>(cells[0]);
                setSum(bin, cells.data());
            }
        }
    }

    [[nodiscard]] Histogram finish() && {
        Histogram histogram{.grid = std::move(grid_),
                            .ledger = {.binned = static_cast<std::int64_t>(binned_[0])}};
        histogram.ledger[Skip::BadId] = static_cast<std::int64_t>(dropped_[0]);
        if (!weighted_) {
            return histogram;
        }
        // From the exact sums, since those that were rounded need not add up to the input.
        WeightLedger weights{.binned = finiteTotal(binned_, layout_)};
        weights.skipped[static_cast<std::size_t>(Skip::BadId)] = finiteTotal(dropped_, layout_);
        mergeCell(binned_.data(), dropped_.data(), layout_);
        weights.input = finiteTotal(binned_, layout_);
        histogram.weights = weights;
        histogram.reduce = Reduce::Sum;
        histogram.values = std::move(sums_).finish();
        return histogram;
    }

private:
    void setSum(std::size_t bin, const Limb* cell) {
        if (!weighted_) {
            return;
        }
        const std::optional<std::uint64_t> sum = valueOfCell(cell, layout_, Reduce::Sum, type_);
        if (!sum) {
            throw InputError(std::format(
                "the sum at [{}] of the result, about {:.15g}, does not fit int64; save data as float64", bin,
                finiteTotal({cell, layout_.limbs()}, layout_)));
        }
        sums_.set(bin, *sum);
    }

    CellLayout layout_;
    bool weighted_;
    ElementType type_; ///< which no sum overflows, or is rounded to before it is compared
    Grid grid_;
    ArrayBuilder sums_;
    std::vector<Limb> binned_;
    std::vector<Limb> dropped_;
};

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
    const diagnosis::SegmentArrays arrays = rows.arrays.value_or(diagnosis::SegmentArrays{});
    const bool weighted = rows.weighted && arrays.data;
    // Data that is shorter than the rows is constant.
    const Array one = arrayOf(std::vector{1.0F});
    Values data = weighted ? *arrays.data : one.values;
    const CellLayout layout = ValueStatistics(data, progress).sumLayout(rows.count);
    data.stride = data.count < rows.count ? 0 : data.stride;
    data.count = rows.count;

    const auto feed = [&](cpu::Accumulator& accumulator, const Pass& /*pass*/, std::size_t first,
                          std::size_t count) {
        cpu::Block<diagnosis::Row> block;
        cpu::Block<std::uint32_t> cells;
        rows.read(first, std::span(block).first(count));
        for (std::size_t i = 0; i < count; ++i) {
            cells[i] = std::min(block[i].binIn(rows.extent), bins);
        }
        accumulator.add(cells.data(), data.slice(first, count));
    };
    SegmentSums sums(shape, layout, weighted);
    // As much again may go to the threads' own cells.
    cpu::accumulate(layout, bins + 1, rows.count,
                    {.chunkRows = std::size_t{1} << 20U, .cellBytes = workingBytes(bins) / 2}, progress, feed,
                    std::bind_front(&SegmentSums::take, &sums));
    Histogram histogram = std::move(sums).finish();
    histogram.ledger.input = static_cast<std::int64_t>(arrays.items());
    histogram.ledger.noValue = histogram.ledger.input - static_cast<std::int64_t>(rows.count);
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
