#pragma once

#include "core/cpu/options.h"
#include "core/scatter/operation.h"
#include "core/support/progress.h"

namespace segscope::cpu {

/// Bad indices are dropped and tallied. Throws InputError where an integer sum does not fit its type.
[[nodiscard]] ops::Outcome run(const ops::Operation& operation, const Progress& progress = ignoreProgress,
                               const Options& options = {});

} // namespace segscope::cpu
