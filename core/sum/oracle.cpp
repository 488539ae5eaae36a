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
std::optional<Digits> addUp(std::span<const ExactValue> numbers, int sign) {
    Digits digits(2 * std::size_t{point});
    for (const ExactValue& number : numbers) {
        for (const double part : {number.rounded, number.rest}) {
            int exponent = 0;
            auto bits = static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(part), &exponent), 64));
            for (auto digit = digits.begin() + point + exponent - 64; bits != 0; ++digit, bits /= 2) {
                *digit += static_cast<std::int64_t>(bits % 2) * (part < 0 ? -sign : sign);
            }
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

/// Any remainder sets the last digit, so that it breaks a tie.
void divide(Digits& digits, std::int64_t divisor) {
    std::int64_t remainder = 0;
    for (std::int64_t& digit : digits | std::views::reverse) {
        remainder = 2 * remainder + digit;
        digit = remainder / divisor;
        remainder %= divisor;
    }
    digits[0] |= remainder != 0 ? 1 : 0;
}

/// The number that the digits from `lowest` up make, if it has at most 64.
std::optional<std::uint64_t> digitsFrom(const Digits& digits, int lowest) {
    std::uint64_t number = 0;
    for (const std::int64_t digit : digits | std::views::drop(lowest) | std::views::reverse) {
        if (number >> 63U != 0) {
            return std::nullopt;
        }
        number = 2 * number + static_cast<std::uint64_t>(digit);
    }
    return number;
}

/// To nearest with ties to even, keeping as many digits as the format has.
double roundedTo(const Digits& digits, const ElementFormat& format) {
    const auto leading =
        static_cast<int>(digits.rend() - std::ranges::find(digits.rbegin(), digits.rend(), 1)) - 1;
    const int last = std::max(leading - static_cast<int>(format.fractionBits), point + format.minExponent());
    const std::uint64_t kept = digitsFrom(digits, last).value_or(0);
    const auto half = digits.begin() + last - 1;
    const bool up = *half == 1 && (kept % 2 == 1 || std::find(digits.begin(), half, 1) != half);
    return std::ldexp(static_cast<double>(kept + (up ? 1 : 0)), last - point);
}

/// Of finite numbers, over `divisor`.
std::optional<std::uint64_t> sumOf(std::span<const ExactValue> numbers, std::int64_t divisor,
                                   ElementType type) {
    const ElementFormat& format = formatOf(type);
    const std::optional<Digits> positive = addUp(numbers, 1);
    Digits digits = positive ? *positive : addUp(numbers, -1).value_or(Digits());
    divide(digits, divisor);
    if (format.isFloat()) {
        const double size = roundedTo(digits, format);
        return (size > numberOf(format.largest(), type) ? format.infinity() : elementOf(size, type)) |
               (positive ? 0 : format.signBit());
    }
    const std::optional<std::uint64_t> whole = digitsFrom(digits, point);
    if (!whole || *whole > format.largest() + (positive ? 0 : 1)) {
        return std::nullopt;
    }
    return (positive ? *whole : 0 - *whole) & format.allBits();
}

} // namespace

std::optional<std::uint64_t> reduceByOracle(std::span<const ExactValue> numbers, Reduce reduce,
                                            ElementType type) {
    const ElementFormat& format = formatOf(type);
    if (std::ranges::any_of(numbers, [](ExactValue number) { return std::isnan(number.rounded); })) {
        return format.nan();
    }
    if (reduce == Reduce::Min || reduce == Reduce::Max) {
        const auto [least, greatest] = std::ranges::minmax(
            numbers, {}, [](ExactValue number) { return std::pair(number, !std::signbit(number.rounded)); });
        numbers = {&*std::ranges::find(numbers, reduce == Reduce::Min ? least : greatest), 1};
        if (format.isFloat()) {
            return elementOf((reduce == Reduce::Min ? least : greatest).rounded, type);
        }
    }
    double infinite = 0;
    for (const ExactValue& number : numbers) {
        infinite += std::isinf(number.rounded) ? number.rounded : 0;
    }
    if (infinite != 0) {
        return std::isnan(infinite) ? format.nan() : elementOf(infinite, type);
    }

    return sumOf(numbers, reduce == Reduce::Mean ? std::ssize(numbers) : 1, type);
}

} // namespace segscope
