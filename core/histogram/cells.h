#pragma once

#include "core/histogram/binning.h"
#include "core/sum/partial.h"
#include "core/sum/value_statistics.h"

namespace segscope {

/// The plan for a histogram, but for what its weights need.
[[nodiscard]] inline CellPlan outlineCells(const Source& source, const Binning& binning) {
    return {.shape = binning.shape(),
            .reduce = source.reduce(),
            .empty = source.reduce() == Reduce::Sum ? 0 : formatOf(ElementType::Float64).nan()};
}

/// The cells that a histogram needs. It reads the weights, if there are any.
[[nodiscard]] inline CellPlan planCells(const Source& source, const Binning& binning,
                                        const Progress& progress = ignoreProgress,
                                        const cpu::Options& options = {}) {
    CellPlan plan = outlineCells(source, binning);
    if (const std::optional<Values>& weights = source.weights()) {
        // Whatever the reduction, the weights are also summed, for the ledger.
        const ValueStatistics statistics(*weights, progress, options);
        plan.layout = statistics.sumLayout(weights->count);
        plan.layout.extra = extremeFor(plan.reduce);
        plan.input = statistics.total(plan.layout);
        plan.allFinite = statistics.allFinite();
    }
    return plan;
}

} // namespace segscope
