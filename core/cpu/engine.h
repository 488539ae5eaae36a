#pragma once

#include "core/binning.h"
#include "core/ledger.h"
#include "core/source.h"

namespace segscope::cpu {

/// How the work is divided. No choice here changes the result.
struct Options {
    int threads = 0; ///< 0 for every core
    std::size_t chunkRows = std::size_t{1} << 22U;
};

/// Memory depends on the grid, and not on the number of rows.
[[nodiscard]] Histogram bin(const Source& source, const Binning& binning,
                            const Progress& progress = ignoreProgress, const Options& options = {});

} // namespace segscope::cpu
