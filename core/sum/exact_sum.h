#pragma once

#include "core/data/element.h"
#include "core/platform/compiler.h"

#include <atomic>
#include <bit>
#include <optional>
#include <span>
#include <utility>

/// An exact sum is a two's-complement integer in 64-bit limbs, lowest first, that counts in units of
/// 2^lowExponent. Integer addition is associative, so no order of adding can change it.
namespace segscope {

using Limb = std::uint64_t;
using DoubleLimb = UInt128;

/// Enough for 2^64 float64 values of any size.
inline constexpr std::size_t maxSumLimbs = 34;

/// Whether other threads may be adding to the same limbs.
enum class Sharing : bool { Own, Shared };

/// Gives the limb as it was.
template <Sharing Limbs>
Limb addToLimb(Limb& limb, Limb amount) {
    if constexpr (Limbs == Sharing::Shared) {
        return std::atomic_ref(limb).fetch_add(amount, std::memory_order_relaxed);
    } else {
        return std::exchange(limb, limb + amount);
    }
}

/// The term must be a whole number of units. What passes the top of the sum is dropped.
template <Sharing Limbs = Sharing::Own>
void addTerm(std::span<Limb> sum, int lowExponent, Decoded term) {
    if (term.magnitude == 0) {
        return;
    }
    const int zeros = std::countr_zero(term.magnitude);
    const auto shift = static_cast<unsigned>(term.exponent + zeros - lowExponent);
    DoubleLimb rest = DoubleLimb{term.magnitude >> zeros} << (shift % 64);
    for (std::size_t i = shift / 64; i < sum.size() && rest != 0; ++i) {
        const auto part = static_cast<Limb>(rest);
        const Limb before = addToLimb<Limbs>(sum[i], term.negative ? 0 - part : part);
        const bool wrapped = term.negative ? before < part : before + part < part;
        rest = (rest >> 64U) + (wrapped ? 1 : 0);
    }
}

/// The sums must be equally long.
void addSum(std::span<Limb> sum, std::span<const Limb> other);
/// Here each has its own length and unit. The other must be a whole number of this one's units.
void addSum(std::span<Limb> sum, int lowExponent, std::span<const Limb> other, int otherLowExponent);

void negateSum(std::span<Limb> sum);

/// Whether a sum has one or two limbs, and stays a normal number of this type when it is scaled by its unit.
[[nodiscard]] constexpr bool isShortSum(std::size_t limbs, int lowExponent, ElementType type) {
    const int reach = type == ElementType::Float64 ? 800 : 126;
    return (type == ElementType::Float64 || type == ElementType::Float32) && (limbs == 1 || limbs == 2) &&
           lowExponent > -reach && lowExponent < reach;
}

[[nodiscard]] inline Int128 shortSum(std::span<const Limb> sum) {
    return sum.size() == 1 ? static_cast<std::int64_t>(sum[0])
                           : static_cast<Int128>(DoubleLimb{sum[1]} << 64U | sum[0]);
}

/// Rounded once, to nearest with ties to even, and several times faster than a cast.
template <std::floating_point Float>
[[nodiscard]] Float nearestOfSum(Int128 sum) {
    // The bits that do not fit an int64 are shifted out, and its last bit tells whether any was set.
    const auto shift = static_cast<unsigned>(std::bit_width(static_cast<Limb>((sum ^ (sum >> 127U)) >> 63U)));
    const bool inexact = (static_cast<DoubleLimb>(sum) & ((DoubleLimb{1} << shift) - 1)) != 0;
    const auto scale = std::bit_cast<double>(std::uint64_t{1023 + shift} << 52U);
    return static_cast<Float>(static_cast<std::int64_t>(sum >> shift) | (inexact ? 1 : 0)) *
           static_cast<Float>(scale);
}

/// sum / divisor as an element. A float is rounded once, to nearest with ties to even, and overflows to
/// infinity. An integer, whose `lowExponent` must be 0, is cut towards zero, and is nothing where it does not
/// fit.
[[nodiscard]] std::optional<std::uint64_t> roundSum(std::span<const Limb> sum, int lowExponent,
                                                    std::uint64_t divisor, ElementType type);

} // namespace segscope
