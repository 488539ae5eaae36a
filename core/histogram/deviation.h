#pragma once

#include "core/histogram/binning.h"
#include "core/sum/partial.h"

namespace segscope {

/// An engine, on one grid.
using SumSolver = std::function<Answer(const Source& points, const CellPlan& plan)>;

/// The standard deviation of the weights in each bin. An engine needs only to add: each square is split into
/// float64 terms that lose nothing, and those are summed exactly as the weights are.
[[nodiscard]] Answer binDeviation(const Source& points, const Binning& binning, const SumSolver& solve);

} // namespace segscope
