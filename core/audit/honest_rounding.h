#pragma once

#include "core/diagnosis/arithmetic.h"

namespace segscope {

struct Survey {
    bool honest = true;     ///< rounding explains every bin, and all the errors together
    double sensitivity = 0; ///< as `Report::sensitivity`
};

/// A bin's allowance, given its reference value.
using FixedAllowance = std::function<double(double expected)>;

/// Judges sums or means by the rules of a `diagnosis::Replay`. That keeps about 100 bytes for each bin, and
/// this keeps to `workingBytes`. With `fixed`, only the sensitivity is of use.
[[nodiscard]] Survey surveySums(const diagnosis::Rows& rows, const diagnosis::Arithmetic& arithmetic,
                                const Values& expected, const Values& observed, const FixedAllowance& fixed,
                                const Progress& progress);

/// Whether the bins hold just what a loop gives that sorts the values first, and does not saturate. Such a
/// loop's running sums, and so its errors, are far larger than those of any other order. `suspects` are bins
/// that other orders do not explain.
[[nodiscard]] bool wasAddedSorted(const diagnosis::Evidence& evidence,
                                  const diagnosis::Arithmetic& arithmetic,
                                  std::span<const std::uint32_t> suspects, const Progress& progress);

/// What an audit that passes may take beside its results, which are 24 bytes a bin. Where the bins need more,
/// it reads the rows once for each share of them.
[[nodiscard]] constexpr std::size_t workingBytes(std::size_t bins) {
    return std::max(std::size_t{32} << 20U, 4 * bins);
}

} // namespace segscope
