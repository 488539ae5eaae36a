#include "core/sum/exact_sum.h"

#include <algorithm>

namespace segscope {
namespace {

constexpr int limbBits = 64;

/// The size of a sum or a quotient, with two limbs below the units for the quotient's fraction.
class Magnitude {
public:
    static constexpr int fractionLimbs = 2;

    Magnitude(std::span<const Limb> sum, bool negative, std::uint64_t divisor)
        : size_(fractionLimbs + sum.size()) {
        limbs_[0] = limbs_[1] = 0;
        std::ranges::copy(sum, limbs_.begin() + fractionLimbs);
        if (negative) {
            negateSum(std::span(limbs_).first(size_));
        }
        for (std::size_t i = size_; divisor > 1 && i-- > 0;) {
            const DoubleLimb part = DoubleLimb{remainder_} << 64U | limbs_[i];
            limbs_[i] = static_cast<Limb>(part / divisor);
            remainder_ = static_cast<Limb>(part % divisor);
        }
        while (size_ > 0 && limbs_[size_ - 1] == 0) {
            --size_;
        }
    }

    /// 0 only for zero. Anything else has more than 64 bits, since the divisor has at most 64.
    [[nodiscard]] int width() const {
        return size_ == 0 ? 0 : static_cast<int>(size_) * limbBits - std::countl_zero(limbs_[size_ - 1]);
    }

    /// The 64 bits from `position` up.
    [[nodiscard]] Limb bitsFrom(int position) const {
        const auto index = static_cast<std::size_t>(position / limbBits);
        return static_cast<Limb>((DoubleLimb{limb(index + 1)} << 64U | limb(index)) >> (position % limbBits));
    }

    [[nodiscard]] bool anyBelow(int position) const {
        const auto index = static_cast<std::size_t>(position / limbBits);
        const auto whole = std::span(limbs_).first(std::min(index, size_));
        return remainder_ != 0 || (limb(index) & ((Limb{1} << (position % limbBits)) - 1)) != 0 ||
               std::ranges::any_of(whole, [](Limb each) { return each != 0; });
    }

private:
    [[nodiscard]] Limb limb(std::size_t index) const { return index < size_ ? limbs_[index] : 0; }

    std::array<Limb, fractionLimbs + maxSumLimbs> limbs_;
    std::size_t size_;
    Limb remainder_ = 0;
};

constexpr int unitsPosition = Magnitude::fractionLimbs * limbBits;

std::uint64_t nearestFloat(const Magnitude& magnitude, int lowExponent, const ElementFormat& format) {
    if (magnitude.width() == 0) {
        return 0;
    }
    const int bitZero = lowExponent - unitsPosition;
    const int ulp = std::max(bitZero + magnitude.width() - 1 - static_cast<int>(format.fractionBits),
                             format.minExponent());
    const auto steps = static_cast<std::uint64_t>(ulp - format.minExponent());
    if (steps >= format.infinity() >> format.fractionBits) {
        return format.infinity();
    }
    const int half = ulp - bitZero - 1;
    const Limb halves = magnitude.bitsFrom(half);
    const bool up = (halves & 1U) != 0 && ((halves & 2U) != 0 || magnitude.anyBelow(half));
    // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
    return std::min((steps << format.fractionBits) + (halves >> 1U) + (up ? 1 : 0), format.infinity());
}

} // namespace

void addSum(std::span<Limb> sum, std::span<const Limb> other) {
    DoubleLimb carry = 0;
    for (std::size_t i = 0; i < sum.size(); ++i) {
        carry += DoubleLimb{sum[i]} + other[i];
        sum[i] = static_cast<Limb>(carry);
        carry >>= 64U;
    }
}

void addSum(std::span<Limb> sum, int lowExponent, std::span<const Limb> other, int otherLowExponent) {
    int exponent = otherLowExponent;
    for (const Limb limb : other) {
        addTerm(sum, lowExponent, {.magnitude = limb, .exponent = exponent});
        exponent += limbBits;
    }
    if (!other.empty() && static_cast<std::int64_t>(other.back()) < 0) {
        addTerm(sum, lowExponent, {.magnitude = 1, .exponent = exponent, .negative = true});
    }
}

void negateSum(std::span<Limb> sum) {
    for (Limb& limb : sum) {
        limb = ~limb;
    }
    addTerm(sum, 0, {.magnitude = 1});
}

std::optional<std::uint64_t> roundSum(std::span<const Limb> sum, int lowExponent, std::uint64_t divisor,
                                      ElementType type) {
    // The usual case: the conversion rounds once, and the scaling is exact.
    if (type == ElementType::Float64 && divisor == 1 && isShortSum(sum.size(), lowExponent, type)) {
        return std::bit_cast<std::uint64_t>(
            nearestOfSum<double>(shortSum(sum)) *
            std::bit_cast<double>(static_cast<std::uint64_t>(lowExponent + 1023) << 52U));
    }
    const ElementFormat& format = formatOf(type);
    const bool negative = static_cast<std::int64_t>(sum.back()) < 0;
    const Magnitude magnitude(sum, negative, divisor);
    if (format.isFloat()) {
        return nearestFloat(magnitude, lowExponent, format) | (negative ? format.signBit() : 0);
    }
    const Limb whole = magnitude.bitsFrom(unitsPosition);
    if (magnitude.width() > unitsPosition + limbBits ||
        whole > (negative ? format.signBit() : format.largest())) {
        return std::nullopt;
    }
    return (negative ? 0 - whole : whole) & format.allBits();
}

} // namespace segscope
