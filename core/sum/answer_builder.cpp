#include "core/sum/answer_builder.h"

#include "core/sum/value_statistics.h"

#include <tbb/parallel_for.h>

#include <cmath>
#include <format>
#include <mutex>
#include <numeric>

namespace segscope {

AnswerBuilder::AnswerBuilder(CellPlan plan)
    : plan_(std::move(plan)),
      binned_(plan_.layout.limbs()),
      skipped_(skipCount * plan_.layout.limbs()),
      kept_(largeVector<Limb>(plan_.keepsPartial ? plan_.cells() * plan_.layout.limbs() : 0)) {
    if (plan_.reduce != Reduce::Count && plan_.rounds) {
        values_.emplace(plan_.type, plan_.shape);
    }
    if (!plan_.operatorWidth) {
        counts_.emplace(ElementType::Int64, plan_.shape);
    }
}

template <class Float, std::size_t SumLimbs>
void AnswerBuilder::takeShortSums(std::size_t firstCell, std::span<const Limb> cells, std::span<Limb> total) {
    const std::span<Limb> counts = counts_ ? counts_->elements<Limb>() : std::span<Limb>();
    const std::span<Float> values = values_ ? values_->elements<Float>() : std::span<Float>();
    const auto empty = static_cast<Float>(numberOf(plan_.empty, plan_.type));
    const Float unit = std::ldexp(Float{1}, plan_.layout.lowExponent);
    Limb rows = 0;
    DoubleLimb all = 0;
    for (std::size_t bin = firstCell; !cells.empty(); ++bin, cells = cells.subspan(1 + SumLimbs)) {
        const Int128 sum = shortSum(cells.subspan(1, SumLimbs));
        rows += cells[0];
        all += static_cast<DoubleLimb>(sum);
        values[bin] = cells[0] == 0 ? empty : nearestOfSum<Float>(sum) * unit;
        if (!counts.empty()) {
            counts[bin] = cells[0];
        }
    }
    const std::array whole{rows, static_cast<Limb>(all), static_cast<Limb>(all >> 64U)};
    std::copy_n(whole.begin(), total.size(), total.begin());
}

std::optional<std::size_t> AnswerBuilder::takeBins(std::size_t firstCell, std::span<const Limb> cells,
                                                   std::span<Limb> total) {
    const CellLayout layout = plan_.layout;
    const std::size_t limbs = layout.limbs();
    if (values_ && plan_.reduce == Reduce::Sum && layout.extra == Extra::None &&
        isShortSum(layout.sumLimbs, layout.lowExponent, plan_.type)) {
        if (plan_.type == ElementType::Float32) {
            layout.sumLimbs == 1 ? takeShortSums<float, 1>(firstCell, cells, total)
                                 : takeShortSums<float, 2>(firstCell, cells, total);
        } else {
            layout.sumLimbs == 1 ? takeShortSums<double, 1>(firstCell, cells, total)
                                 : takeShortSums<double, 2>(firstCell, cells, total);
        }
        return std::nullopt;
    }
    for (std::size_t bin = firstCell; !cells.empty(); ++bin, cells = cells.subspan(limbs)) {
        if (counts_) {
            counts_->set(bin, cells[0]);
            mergeCell(total.data(), cells.data(), layout);
        } else {
            total[0] += cells[0];
        }
        if (values_) {
            const auto value =
                cells[0] == 0 ? plan_.empty : valueOfCell(cells.data(), layout, plan_.reduce, plan_.type);
            if (!value) {
                return bin;
            }
            values_->set(bin, *value);
        }
    }
    return std::nullopt;
}

void AnswerBuilder::take(std::size_t firstCell, std::span<const Limb> cells) {
    const std::size_t limbs = plan_.layout.limbs();
    takeFrom(firstCell, cells.size() / limbs,
             [&](std::size_t first, std::size_t count, std::vector<Limb>& /*scratch*/) {
                 return cells.subspan((first - firstCell) * limbs, count * limbs);
             });
}

void AnswerBuilder::takeFrom(std::size_t firstCell, std::size_t count, const CellReader& read) {
    const std::size_t limbs = plan_.layout.limbs();
    const std::size_t bins = plan_.bins();
    const std::size_t end = firstCell + count;
    const auto readAndKeep = [&](std::size_t first, std::size_t some, std::vector<Limb>& scratch) {
        const std::span<const Limb> cells = read(first, some, scratch);
        if (plan_.keepsPartial) {
            std::ranges::copy(cells, &kept_[first * limbs]);
        }
        return cells;
    };
    std::vector<Limb> single;
    for (std::size_t id = std::max(firstCell, bins); id < end; ++id) {
        mergeCell(&skipped_[(id - bins) * limbs], readAndKeep(id, 1, single).data(), plan_.layout);
    }

    using Bins = tbb::blocked_range<std::size_t>;
    std::size_t firstOverflow = bins;
    std::mutex mutex;
    // In pieces that are still in the cache when they are rounded.
    tbb::parallel_for(
        Bins(std::min(firstCell, bins), std::min(end, bins), 4096),
        [&](const Bins& some) {
            std::vector<Limb> scratch;
            std::vector<Limb> total(limbs);
            const auto overflow =
                takeBins(some.begin(), readAndKeep(some.begin(), some.size(), scratch), total);
            const std::scoped_lock lock(mutex);
            mergeCell(binned_.data(), total.data(), plan_.layout);
            firstOverflow = std::min(firstOverflow, overflow.value_or(bins));
        },
        tbb::simple_partitioner());
    if (firstOverflow < bins) {
        throw InputError(
            std::format("the sum at {} of the result, about {:.15g}, does not fit {}; save data as {}",
                        formatPlace(placeOf(firstOverflow, plan_.shape)),
                        finiteTotal(read(firstOverflow, 1, single), plan_.layout), formatOf(plan_.type).name,
                        plan_.type == ElementType::Int32 ? "int64" : "float64"),
            "data");
    }
}

void AnswerBuilder::takeCounts(const std::function<void(std::size_t, std::span<Limb>)>& fill) {
    using Bins = tbb::blocked_range<std::size_t>;
    ArrayBuilder own = counts_ ? std::move(*counts_) : ArrayBuilder(ElementType::Int64, plan_.shape);
    const std::span<Limb> counts = own.elements<Limb>();
    std::atomic<Limb> binned = 0;
    // In pieces that are still in the cache when they are added up.
    tbb::parallel_for(
        Bins(0, counts.size(), 4096),
        [&](const Bins& some) {
            const std::span<Limb> part = counts.subspan(some.begin(), some.size());
            fill(some.begin(), part);
            binned += std::reduce(part.begin(), part.end());
        },
        tbb::simple_partitioner());
    binned_[0] = binned;
    fill(counts.size(), skipped_);
    if (plan_.keepsPartial) {
        std::ranges::copy(skipped_, std::ranges::copy(counts, kept_.begin()).out);
    }
    counts_ = counts_ ? std::optional(std::move(own)) : std::nullopt;
}

void AnswerBuilder::takeCounts(std::span<const std::uint32_t> cells) {
    takeCounts([cells](std::size_t first, std::span<Limb> counts) {
        std::ranges::copy(cells.subspan(first, counts.size()), counts.begin());
    });
}

WeightLedger AnswerBuilder::weightLedger() const {
    const CellLayout& layout = plan_.layout;
    const auto sumOf = [&](auto* cell) { return std::span(cell + 1, layout.sumLimbs); };
    const auto rounded = [&](const Limb* cell) { return finiteTotal({cell, layout.limbs()}, layout); };

    WeightLedger ledger{.input = rounded(plan_.input.data()), .binned = rounded(binned_.data())};
    std::vector<Limb> outside(layout.limbs());
    std::vector<Limb> rest = binned_;
    for (std::size_t reason = 0; reason < skipCount; ++reason) {
        const Limb* cell = &skipped_[reason * layout.limbs()];
        ledger.skipped[reason] = rounded(cell);
        mergeCell(rest.data(), cell, layout);
        if (isOutside(static_cast<Skip>(reason))) {
            mergeCell(outside.data(), cell, layout);
        }
    }
    negateSum(sumOf(rest.data()));
    addSum(sumOf(rest.data()), sumOf(plan_.input.data()));
    ledger.outside = rounded(outside.data());
    ledger.unaccounted = rounded(rest.data());
    return ledger;
}

Answer AnswerBuilder::finish(Ledger ledger, const IndexTally& dropped) && {
    for (std::size_t reason = 0; reason < skipCount; ++reason) {
        ledger.skipped[reason] += static_cast<std::int64_t>(skipped_[reason * plan_.layout.limbs()]);
    }
    // Rows with no values leave no trace in the cells.
    const std::uint64_t width = plan_.operatorWidth.value_or(1);
    ledger.binned = width == 0 ? ledger.unaccounted() : static_cast<std::int64_t>(binned_[0] / width);

    Answer answer{.reduce = plan_.reduce, .ledger = ledger, .dropped = dropped};
    if (counts_) {
        answer.counts = std::move(*counts_).finish();
    }
    if (!plan_.input.empty()) {
        answer.weights = weightLedger();
    }
    if (values_) {
        answer.values = std::move(*values_).finish();
    }
    if (plan_.keepsPartial) {
        answer.partial = std::make_shared<const Partial>(Partial{
            .plan = std::move(plan_), .cells = std::move(kept_), .ledger = ledger, .dropped = dropped});
    }
    return answer;
}

Answer answerOf(std::shared_ptr<const Partial> partial) {
    CellPlan plan = partial->plan;
    plan.keepsPartial = false;
    plan.rounds = true;
    AnswerBuilder builder(std::move(plan));
    builder.take(0, partial->cells);
    Answer answer = std::move(builder).finish({}, partial->dropped);
    answer.ledger = partial->ledger;
    answer.partial = std::move(partial);
    return answer;
}

} // namespace segscope
