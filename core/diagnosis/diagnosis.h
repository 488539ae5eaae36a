#pragma once

#include "core/diagnosis/trace.h"

namespace segscope {

/// Why the observed bins are not the reduction of the rows. It finds nothing where they are, rounding aside,
/// and the arrays are equally long.
[[nodiscard]] Diagnosis diagnose(diagnosis::Evidence evidence, const Progress& progress = ignoreProgress);

} // namespace segscope
