#pragma once

#include "core/cpu/options.h"
#include "core/histogram/binning.h"
#include "core/scatter/operation.h"

namespace segscope::cpu {

/// Memory depends on the grid, and not on the number of rows. With no plan, it makes one, or guesses it.
[[nodiscard]] Answer bin(const Source& source, const Binning& binning,
                         const Progress& progress = ignoreProgress, const Options& options = {},
                         const std::optional<CellPlan>& plan = {});

/// Bad indices are dropped and tallied. Throws InputError where an integer sum does not fit its type. With no
/// plan, it makes one.
[[nodiscard]] Answer run(const ops::Operation& operation, const Progress& progress = ignoreProgress,
                         const Options& options = {}, const std::optional<CellPlan>& plan = {});

} // namespace segscope::cpu
