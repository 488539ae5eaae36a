#pragma once

#include "core/cpu/options.h"
#include "core/scatter/operation.h"
#include "core/support/progress.h"

namespace segscope::cpu {

/// Bad indices are dropped and tallied. Throws InputError where an integer sum does not fit its type. With no
/// plan, it makes one.
[[nodiscard]] Answer run(const ops::Operation& operation, const Progress& progress = ignoreProgress,
                         const Options& options = {}, const std::optional<CellPlan>& plan = {});

} // namespace segscope::cpu
