#include "core/sum/oracle.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace segscope {
namespace {

/// Binary digit i is worth 2^(i - point). There is room below the least float64 for a mean's fraction.
constexpr int point = 1200;
using Digits = std::vector<std::int64_t>;

/// The digits of the sum, or nothing where it is negative.
std::optional<Digits> addUp(std::span<const long double> numbers, int sign) {
    Digits digits(2 * std::size_t{point});
    for (const long double number : numbers) {
        int exponent = 0;
        auto bits = static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 64));
        for (auto digit = digits.begin() + point + exponent - 64; bits != 0; ++digit, bits /= 2) {
            *digit += static_cast<std::int64_t>(bits % 2) * (number < 0 ? -sign : sign);
        }
    }
    std::int64_t carry = 0;
    for (std::int64_t& digit : digits) {
        carry += digit;
        digit = carry & 1;
        carry >>= 1;
    }
    return carry < 0 ? std::nullopt : std::optional(digits);
}

/// Cut to 64 bits, with the last set if anything was lost, which keeps a later rounding to fewer bits right.
long double quotient(const Digits& digits, std::int64_t divisor, bool wholeOnly) {
    std::uint64_t bits = 0;
    int exponent = 0;
    std::int64_t remainder = 0;
    bool lost = false;
    for (int i = 2 * point - 1; i >= (wholeOnly ? point : 0); --i) {
        remainder = 2 * remainder + digits[static_cast<std::size_t>(i)];
        const bool one = remainder >= divisor;
        remainder -= one ? divisor : 0;
        if (bits >> 63U == 0) {
            bits = 2 * bits + (one ? 1 : 0);
            exponent = i - point;
        } else {
            lost = lost || one;
        }
    }
    return std::ldexp(static_cast<long double>(bits | (lost || (remainder != 0 && !wholeOnly) ? 1 : 0)),
                      exponent);
}

} // namespace

std::optional<std::uint64_t> reduceByOracle(std::span<const long double> numbers, Reduce reduce,
                                            ElementType type) {
    const ElementFormat& format = formatOf(type);
    if (std::ranges::any_of(numbers, [](long double number) { return std::isnan(number); })) {
        return format.nan();
    }
    if (reduce == Reduce::Min || reduce == Reduce::Max) {
        const auto [least, greatest] = std::ranges::minmax(
            numbers, {}, [](long double number) { return std::pair(number, !std::signbit(number)); });
        return elementOf(reduce == Reduce::Min ? least : greatest, type);
    }
    long double infinite = 0;
    for (const long double number : numbers) {
        infinite += std::isinf(number) ? number : 0;
    }
    if (infinite != 0) {
        return std::isnan(infinite) ? format.nan() : elementOf(infinite, type);
    }

    const std::int64_t divisor = reduce == Reduce::Mean ? std::ssize(numbers) : 1;
    const auto positive = addUp(numbers, 1);
    const long double value =
        positive ? quotient(*positive, divisor, !format.isFloat())
                 : -quotient(addUp(numbers, -1).value_or(Digits()), divisor, !format.isFloat());
    if (!format.isFloat() &&
        (value < numberOf(format.lowest(), type) || value > numberOf(format.largest(), type))) {
        return std::nullopt;
    }
    return elementOf(value, type);
}

std::uint64_t elementOf(long double number, ElementType type) {
    switch (type) {
    case ElementType::Float16:
        return std::bit_cast<std::uint16_t>(static_cast<_Float16>(number));
    case ElementType::Float32:
        return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    case ElementType::Float64:
        return std::bit_cast<std::uint64_t>(static_cast<double>(number));
    default:
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(number)) & formatOf(type).allBits();
    }
}

} // namespace segscope
