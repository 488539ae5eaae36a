#pragma once

#include "core/diagnosis/trace.h"
#include "core/histogram/histogram.h"
#include "core/scatter/operation.h"

namespace segscope {

/// Why the observed bins are not the sums of the rows. It finds nothing where they are, rounding aside, and
/// the arrays are equally long.
[[nodiscard]] Diagnosis diagnose(diagnosis::Evidence evidence, const Progress& progress = ignoreProgress);

/// For two engines' results that differ. There is always a finding.
[[nodiscard]] Diagnosis diagnose(const Source& source, const Binning& binning, const Histogram& reference,
                                 const Histogram& observed, const Progress& progress = ignoreProgress);
[[nodiscard]] Diagnosis diagnose(const ops::Operation& operation, const ops::Outcome& observed,
                                 const Progress& progress = ignoreProgress);

} // namespace segscope
