#pragma once

#include "core/binning.h"
#include "core/cpu/options.h"
#include "core/histogram.h"
#include "core/source.h"

namespace segscope::cpu {

/// Memory depends on the grid, and not on the number of rows.
[[nodiscard]] Histogram bin(const Source& source, const Binning& binning,
                            const Progress& progress = ignoreProgress, const Options& options = {});

} // namespace segscope::cpu
