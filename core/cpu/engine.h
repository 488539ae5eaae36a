#pragma once

#include "core/cpu/options.h"
#include "core/histogram/binning.h"
#include "core/sum/partial.h"

namespace segscope::cpu {

/// Memory depends on the grid, and not on the number of rows. With no plan, it makes one.
[[nodiscard]] Answer bin(const Source& source, const Binning& binning,
                         const Progress& progress = ignoreProgress, const Options& options = {},
                         const std::optional<CellPlan>& plan = {});

} // namespace segscope::cpu
