#pragma once

#include "core/sum/partial.h"

namespace segscope {

/// Gives `count` cells from `first` on, where they lie or else in `scratch`. Several threads call it at once.
using CellReader =
    std::function<std::span<const Limb>(std::size_t first, std::size_t count, std::vector<Limb>& scratch)>;

/// Rounds an engine's cells into an answer, as they are finished.
class AnswerBuilder {
public:
    explicit AnswerBuilder(CellPlan plan);

    [[nodiscard]] const CellPlan& plan() const { return plan_; }
    [[nodiscard]] CellSink sink() { return std::bind_front(&AnswerBuilder::take, this); }

    /// For a plan whose layout is guessed, and which so has yet to learn it.
    void setInput(std::vector<Limb> cell) { plan_.input = std::move(cell); }

    /// Throws InputError where a sum of integers does not fit its type.
    void take(std::size_t firstCell, std::span<const Limb> cells);
    /// The same, for cells that are put together only as they are rounded.
    void takeFrom(std::size_t firstCell, std::size_t count, const CellReader& read);
    /// Cells that only count, all at once. `fill(first, counts)` is called from several threads.
    void takeCounts(const std::function<void(std::size_t firstCell, std::span<Limb> counts)>& fill);
    void takeCounts(std::span<const std::uint32_t> cells);

    /// Adds what the cells counted to `ledger`, which has the input and the rows that reached no cell.
    [[nodiscard]] Answer finish(Ledger ledger, const IndexTally& dropped = {}) &&;

private:
    /// Gives the first of the bins whose value does not fit.
    std::optional<std::size_t> takeBins(std::size_t firstCell, std::span<const Limb> cells,
                                        std::span<Limb> total);
    /// The same, for sums that `nearestOfSum` can round.
    template <class Float, std::size_t SumLimbs>
    void takeShortSums(std::size_t firstCell, std::span<const Limb> cells, std::span<Limb> total);
    [[nodiscard]] WeightLedger weightLedger() const;

    CellPlan plan_;
    std::optional<ArrayBuilder> counts_;
    std::optional<ArrayBuilder> values_;
    std::vector<Limb> binned_;  ///< all the bins, as one cell
    std::vector<Limb> skipped_; ///< a cell for each reason
    std::vector<Limb> kept_;
};

/// The answer that one run over the same rows gives. Throws InputError as `AnswerBuilder::take` does.
[[nodiscard]] Answer answerOf(std::shared_ptr<const Partial> partial);

} // namespace segscope
