#pragma once

#include "core/sum/partial.h"

namespace segscope {

/// Rounds an engine's cells into an answer, as they are finished.
class AnswerBuilder {
public:
    explicit AnswerBuilder(CellPlan plan);

    [[nodiscard]] const CellPlan& plan() const { return plan_; }
    [[nodiscard]] CellSink sink() { return std::bind_front(&AnswerBuilder::take, this); }

    /// Throws InputError where a sum of integers does not fit its type.
    void take(std::size_t firstCell, std::span<const Limb> cells);
    /// All the cells at once, where they only count. They become the answer's counts with no copy.
    void takeCounts(std::vector<Limb> cells);

    /// Adds what the cells counted to `ledger`, which has the input and the rows that reached no cell.
    [[nodiscard]] Answer finish(Ledger ledger, const IndexTally& dropped = {}) &&;

private:
    /// Gives the first of the bins whose value does not fit.
    std::optional<std::size_t> takeBins(std::size_t firstCell, std::span<const Limb> cells,
                                        std::span<Limb> total);
    [[nodiscard]] WeightLedger weightLedger() const;

    CellPlan plan_;
    std::vector<Limb> counts_;
    std::optional<ArrayBuilder> values_;
    std::vector<Limb> binned_;  ///< all the bins, as one cell
    std::vector<Limb> skipped_; ///< a cell for each reason
    std::vector<Limb> kept_;
};

/// The answer that one run over the same rows gives. Throws InputError as `AnswerBuilder::take` does.
[[nodiscard]] Answer answerOf(std::shared_ptr<const Partial> partial);

} // namespace segscope
