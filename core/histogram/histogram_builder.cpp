#include "core/histogram/histogram_builder.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <mutex>

namespace segscope {

HistogramBuilder::HistogramBuilder(Shape shape, const std::optional<ValueStatistics>& weights, Reduce reduce)
    : histogram_{.grid = Grid(shape), .ledger = {}, .reduce = reduce} {
    if (weights) {
        // Weights that are not finite are skipped, and the rest are always summed, for the ledger.

        layout_ = weights->sumLayout(weights->count());
        layout_.extra = extremeFor(reduce);
        input_ = weights->total(layout_);
    }
    binned_.resize(layout_.limbs());
    skipped_.resize(skipCount * layout_.limbs());
    if (reduce != Reduce::Count) {
        values_.emplace(ElementType::Float64, Dimensions{shape.nx(), shape.ny()});
    }
}

void HistogramBuilder::take(std::size_t firstCell, std::span<const Limb> cells) {
    const std::size_t limbs = layout_.limbs();
    const auto counts = histogram_.grid.counts();
    const std::size_t end = firstCell + cells.size() / limbs;
    const auto cellOf = [&](std::size_t id) { return &cells[(id - firstCell) * limbs]; };
    for (std::size_t id = std::max(firstCell, counts.size()); id < end; ++id) {
        mergeCell(&skipped_[(id - counts.size()) * limbs], cellOf(id), layout_);
    }
    using Bins = tbb::blocked_range<std::size_t>;
    const std::uint64_t empty = histogram_.reduce == Reduce::Sum ? 0 : formatOf(ElementType::Float64).nan();
    std::mutex mutex;
    tbb::parallel_for(
        Bins(std::min(firstCell, counts.size()), std::min(end, counts.size()), 8192), [&](const Bins& bins) {
            std::vector<Limb> total(limbs);
            for (std::size_t id = bins.begin(); id != bins.end(); ++id) {
                counts[id] = static_cast<std::int64_t>(cellOf(id)[0]);
                mergeCell(total.data(), cellOf(id), layout_);
                if (values_) {
                    const auto value = counts[id] == 0 ? std::nullopt
                                                       : valueOfCell(cellOf(id), layout_, histogram_.reduce,
                                                                     ElementType::Float64);
                    values_->set(id, value.value_or(empty));
                }
            }
            const std::scoped_lock lock(mutex);
            mergeCell(binned_.data(), total.data(), layout_);
        });
}

WeightLedger HistogramBuilder::weightLedger() const {
    const auto sumOf = [&](auto* cell) { return std::span(cell + 1, layout_.sumLimbs); };
    const auto rounded = [&](const Limb* cell) { return finiteTotal({cell, layout_.limbs()}, layout_); };

    WeightLedger ledger{.input = rounded(input_.data()), .binned = rounded(binned_.data())};

    std::vector<Limb> outside(layout_.limbs());
    std::vector<Limb> rest = binned_;
    for (std::size_t reason = 0; reason < skipCount; ++reason) {
        const Limb* cell = &skipped_[reason * layout_.limbs()];
        ledger.skipped[reason] = rounded(cell);
        mergeCell(rest.data(), cell, layout_);
        if (isOutside(static_cast<Skip>(reason))) {
            mergeCell(outside.data(), cell, layout_);
        }
    }
    negateSum(sumOf(rest.data()));
    addSum(sumOf(rest.data()), sumOf(input_.data()));
    ledger.outside = rounded(outside.data());
    ledger.unaccounted = rounded(rest.data());
    return ledger;
}

Histogram HistogramBuilder::finish() && {
    histogram_.ledger.binned = static_cast<std::int64_t>(binned_[0]);
    for (std::size_t reason = 0; reason < skipCount; ++reason) {
        histogram_.ledger.skipped[reason] = static_cast<std::int64_t>(skipped_[reason * layout_.limbs()]);
    }
    if (!input_.empty()) {
        histogram_.weights = weightLedger();
    }
    if (values_) {
        histogram_.values = std::move(*values_).finish();
    }
    return std::move(histogram_);
}

} // namespace segscope
