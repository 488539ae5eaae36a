#pragma once

#include "core/sum/exact_sum.h"

namespace segscope {

/// The population's standard deviation of `count` values, which is not 0, rounded once. Their sum counts in
/// units of 2^lowExponent, and the sum of their squares in the square of that.
[[nodiscard]] double deviationFrom(std::uint64_t count, std::span<const Limb> sum,
                                   std::span<const Limb> squares, int lowExponent);

} // namespace segscope
