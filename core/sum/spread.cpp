#include "core/sum/spread.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace segscope {
namespace {

/// An unsigned integer, lowest limb first.
using Natural = std::vector<Limb>;

/// Adds a × b. The total must have room for it.
void addProduct(std::span<Limb> total, std::span<const Limb> a, std::span<const Limb> b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        DoubleLimb carry = 0;
        for (std::size_t j = 0; j < b.size() || (carry != 0 && i + j < total.size()); ++j) {
            carry += DoubleLimb{a[i]} * (j < b.size() ? b[j] : 0) + total[i + j];
            total[i + j] = static_cast<Limb>(carry);
            carry >>= 64U;
        }
    }
}

/// Tells whether anything remained.
bool divideBy(Natural& number, Limb divisor) {
    Limb remainder = 0;
    for (std::size_t i = number.size(); i-- > 0;) {
        const DoubleLimb part = DoubleLimb{remainder} << 64U | number[i];
        number[i] = static_cast<Limb>(part / divisor);
        remainder = static_cast<Limb>(part % divisor);
    }
    return remainder != 0;
}

/// Rounded down, for a number from 2^120 to 2^124.
Limb squareRootOf(DoubleLimb number) {
    auto root = static_cast<Limb>(std::sqrt(static_cast<double>(number)));
    root = static_cast<Limb>((root + number / root) / 2); // Newton's step never lands below the root
    while (DoubleLimb{root} * root > number) {
        --root;
    }
    return root;
}

} // namespace

double deviationFrom(std::uint64_t count, std::span<const Limb> sum, std::span<const Limb> squares,
                     int lowExponent) {
    Natural size(sum.begin(), sum.end());
    if (static_cast<std::int64_t>(size.back()) < 0) {
        negateSum(size);
    }
    // The variance is (count × squares - sum²) / count². These limbs below the units keep its quotient long.
    constexpr std::size_t fraction = 4;
    Natural variance(fraction + std::max(2 * size.size(), squares.size() + 1));
    const std::span whole = std::span(variance).subspan(fraction);
    addProduct(whole, size, size);
    negateSum(whole);
    addProduct(whole, {&count, 1}, squares);
    bool inexact = divideBy(variance, count);
    inexact = divideBy(variance, count) || inexact;
    while (!variance.empty() && variance.back() == 0) {
        variance.pop_back();
    }
    if (variance.empty()) {
        return 0;
    }

    // Its leading 123 or 124 bits, so that an even number of them is cut off.
    const std::size_t width =
        64 * variance.size() - static_cast<std::size_t>(std::countl_zero(variance.back()));
    const std::size_t cut = (width - 123) / 2 * 2;
    variance.resize(variance.size() + 2);
    const std::size_t limb = cut / 64;
    const std::size_t bit = cut % 64;
    const DoubleLimb leading = (DoubleLimb{variance[limb + 1]} << 64U | variance[limb]) >> bit |
                               (DoubleLimb{variance[limb + 2]} << 64U << (63 - bit) << 1U);
    inexact = inexact || (variance[limb] & ((Limb{1} << bit) - 1)) != 0 ||
              std::ranges::any_of(std::span(variance).first(limb), [](Limb each) { return each != 0; });

    // A last bit that stands for all that follows makes the rounding of this root that of the true one.
    Limb root = squareRootOf(leading);
    root |= inexact || DoubleLimb{root} * root != leading ? 1U : 0U;
    const int exponent = lowExponent + static_cast<int>(cut / 2) - static_cast<int>(32 * fraction);
    return std::bit_cast<double>(roundSum({&root, 1}, exponent, 1, ElementType::Float64).value_or(0));
}

} // namespace segscope
