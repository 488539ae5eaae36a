#pragma once

#include "core/histogram/histogram.h"
#include "core/sum/value_statistics.h"

namespace segscope {

/// Turns either engine's cells into a histogram. Cell bins + k holds the rows skipped for reason k.
class HistogramBuilder {
public:
    /// With no weights, cells only count.
    HistogramBuilder(Shape shape, const std::optional<ValueStatistics>& weights, Reduce reduce);

    [[nodiscard]] const CellLayout& layout() const { return layout_; }

    /// A `CellSink`.
    void take(std::size_t firstCell, std::span<const Limb> cells);

    /// The ledger's input is left for the caller.
    [[nodiscard]] Histogram finish() &&;

private:
    [[nodiscard]] WeightLedger weightLedger() const;

    CellLayout layout_;
    std::vector<Limb> input_; ///< all the weights, as one cell; empty where there are none
    Histogram histogram_;
    std::optional<ArrayBuilder> values_;
    std::vector<Limb> binned_;  ///< all the bins, as one cell
    std::vector<Limb> skipped_; ///< a cell for each reason
};

} // namespace segscope
