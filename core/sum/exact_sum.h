#pragma once

#include "core/element.h"

#include <optional>
#include <span>

/// An exact sum is a two's-complement integer in 64-bit limbs, lowest first, that counts in units of
/// 2^lowExponent. Integer addition is associative, so no order of adding can change it.
namespace segscope {

using Limb = std::uint64_t;
using DoubleLimb = __uint128_t;

/// Enough for 2^64 float64 values of any size.
inline constexpr std::size_t maxSumLimbs = 34;

/// The term must be a whole number of units, and the sum must have room for it.
void addTerm(std::span<Limb> sum, int lowExponent, Decoded term);

/// The sums must be equally long.
void addSum(std::span<Limb> sum, std::span<const Limb> other);
void negateSum(std::span<Limb> sum);

/// sum / divisor as an element. A float is rounded once, to nearest with ties to even, and overflows to
/// infinity. An integer, whose `lowExponent` must be 0, is cut towards zero, and is nothing where it does not
/// fit.
[[nodiscard]] std::optional<std::uint64_t> roundSum(std::span<const Limb> sum, int lowExponent,
                                                    std::uint64_t divisor, ElementType type);

} // namespace segscope
