#pragma once

#include "core/data/precision.h"
#include "core/diagnosis/rows.h"

namespace segscope {

/// Whether adding the rows honestly in `precision` explains every bin of `observed`, by the rules of a
/// `diagnosis::Replay`. That keeps about 100 bytes for each bin, and this keeps to `workingBytes`.
[[nodiscard]] bool roundingExplains(const diagnosis::Rows& rows, const Values& expected,
                                    const Values& observed, const Precision& precision,
                                    const Progress& progress);

} // namespace segscope
