#pragma once

#include "core/data/precision.h"
#include "core/diagnosis/rows.h"

namespace segscope {

/// Whether adding the rows honestly in `precision` explains every bin of `observed`, by the rules of a
/// `diagnosis::Replay`. That keeps about 100 bytes for each bin, and this keeps to `workingBytes`.
[[nodiscard]] bool roundingExplains(const diagnosis::Rows& rows, const Values& expected,
                                    const Values& observed, const Precision& precision,
                                    const Progress& progress);

/// What an audit that passes may take beside its results, which are 24 bytes a bin. Where the bins need more,
/// it reads the rows once for each share of them.
[[nodiscard]] constexpr std::size_t workingBytes(std::size_t bins) {
    return std::max(std::size_t{32} << 20U, 4 * bins);
}

} // namespace segscope
