#pragma once

#include "core/cpu/options.h"
#include "core/data/source.h"
#include "core/histogram/binning.h"
#include "core/histogram/histogram.h"

namespace segscope::cpu {

/// Memory depends on the grid, and not on the number of rows.
[[nodiscard]] Histogram bin(const Source& source, const Binning& binning,
                            const Progress& progress = ignoreProgress, const Options& options = {});

} // namespace segscope::cpu
