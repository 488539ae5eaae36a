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

/// Adds ±magnitude * 2^shift, carrying as far as needed.
void addShifted(std::span<Limb> sum, Limb magnitude, unsigned shift, bool negative);

/// The term must be a whole number of units, and the sum must have room for it.
inline void addTerm(std::span<Limb> sum, int lowExponent, Decoded term) {
    if (term.magnitude == 0) {
        return;
    }
    const int zeros = std::countr_zero(term.magnitude);
    const Limb odd = term.magnitude >> zeros;
    const auto shift = static_cast<unsigned>(term.exponent + zeros - lowExponent);
    // Signs are as good as random, so the usual sizes negate with a mask and not a branch.
    if (sum.size() == 1) {
        const Limb sign = 0 - static_cast<Limb>(term.negative);
        sum[0] += (odd << shift ^ sign) - sign;
    } else if (sum.size() == 2) {
        const DoubleLimb sign = 0 - static_cast<DoubleLimb>(term.negative);
        const DoubleLimb total =
            (DoubleLimb{sum[1]} << 64U | sum[0]) + ((DoubleLimb{odd} << shift ^ sign) - sign);
        sum[0] = static_cast<Limb>(total);
        sum[1] = static_cast<Limb>(total >> 64U);
    } else {
        addShifted(sum, odd, shift, term.negative);
    }
}

/// The sums must be equally long.
void addSum(std::span<Limb> sum, std::span<const Limb> other);
void negateSum(std::span<Limb> sum);

/// sum / divisor as an element. A float is rounded once, to nearest with ties to even, and overflows to
/// infinity. An integer, whose `lowExponent` must be 0, is cut towards zero, and is nothing where it does not
/// fit.
[[nodiscard]] std::optional<std::uint64_t> roundSum(std::span<const Limb> sum, int lowExponent,
                                                    std::uint64_t divisor, ElementType type);

} // namespace segscope
