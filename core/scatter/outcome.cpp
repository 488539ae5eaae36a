#include "core/scatter/outcome.h"

#include "core/sum/value_statistics.h"
#include "core/support/error.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <format>

namespace segscope::ops {

std::uint64_t emptySegment(Reduce reduce, ElementType type) {
    if (reduce == Reduce::Min) {
        return formatOf(type).largest();
    }
    return reduce == Reduce::Max ? formatOf(type).lowest() : 0;
}

Outcome outcomeOf(Array result, std::uint64_t slices, const IndexTally& dropped) {
    Ledger ledger{.input = static_cast<std::int64_t>(slices)};
    ledger[Skip::BadId] = dropped.negative + dropped.bad;
    ledger.binned = ledger.unaccounted();
    return {.result = std::move(result), .ledger = ledger, .dropped = dropped};
}

ScatterBuilder::ScatterBuilder(const Operation& operation, const Scatter& scatter)
    : operation_(operation),
      scatter_(scatter),
      layout_(segmentLayout(operation.data.values, scatter.map.slices(), scatter.reduce)),
      result_(layout_.type, operation.resultShape) {}

void ScatterBuilder::take(std::size_t firstCell, std::span<const Limb> cells) {
    struct Taken {
        std::uint64_t items;
        std::size_t firstOverflow;
    };
    using Indices = tbb::blocked_range<std::size_t>;
    const std::size_t count = cells.size() / layout_.limbs();
    const std::uint64_t empty = emptySegment(scatter_.reduce, layout_.type);
    const Taken taken = tbb::parallel_reduce(
        Indices(0, count, 4096), Taken{.items = 0, .firstOverflow = count},
        [&](const Indices& indices, Taken part) {
            for (std::size_t i = indices.begin(); i != indices.end(); ++i) {
                const Limb* cell = &cells[i * layout_.limbs()];
                part.items += cell[0];
                if (const auto value =
                        cell[0] == 0 ? empty : valueOfCell(cell, layout_, scatter_.reduce, layout_.type)) {
                    result_.set(firstCell + i, *value);
                } else {
                    part.firstOverflow = std::min(part.firstOverflow, i);
                }
            }
            return part;
        },
        [](Taken a, Taken b) {
            return Taken{.items = a.items + b.items,
                         .firstOverflow = std::min(a.firstOverflow, b.firstOverflow)};
        });
    items_ += taken.items;

    if (taken.firstOverflow < count) {
        const auto sum = valueOfCell(&cells[taken.firstOverflow * layout_.limbs()], layout_, Reduce::Sum,
                                     ElementType::Float64);
        throw InputError(
            std::format("the sum at {} of the result, about {:.15g}, does not fit {}; save data as {}",
                        formatPlace(placeOf(firstCell + taken.firstOverflow, operation_.resultShape)),
                        std::bit_cast<double>(sum.value_or(0)), formatOf(layout_.type).name,
                        layout_.type == ElementType::Int32 ? "int64" : "float64"));
    }
}

Outcome ScatterBuilder::finish(const IndexTally& dropped) && {
    Outcome outcome = outcomeOf(std::move(result_).finish(), scatter_.map.slices(), dropped);
    if (scatter_.map.width != 0) {
        outcome.ledger.binned = static_cast<std::int64_t>(items_ / scatter_.map.width);
    }
    return outcome;
}

} // namespace segscope::ops
