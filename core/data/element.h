#pragma once

#include "core/platform/compiler.h"
#include "core/segscope.h"

#include <array>
#include <cstdint>
#include <string>
#include <tuple>

/// The types of array elements. An element travels as its bits in the low end of a uint64, which is how the
/// shaders see it too (resources/shaders/element.glsl).
namespace segscope {

struct ElementFormat {
    std::string_view name;
    std::string_view npy; ///< NumPy's code, less the byte order
    std::uint32_t bits;
    std::uint32_t fractionBits; ///< 0 for integers

    [[nodiscard]] constexpr bool isFloat() const { return fractionBits != 0; }
    [[nodiscard]] constexpr std::size_t bytes() const { return bits / 8; }
    [[nodiscard]] constexpr std::uint64_t signBit() const { return std::uint64_t{1} << (bits - 1); }
    [[nodiscard]] constexpr std::uint64_t allBits() const { return signBit() | (signBit() - 1); }
    [[nodiscard]] constexpr std::uint64_t infinity() const {
        return (signBit() - 1) >> fractionBits << fractionBits;
    }
    [[nodiscard]] constexpr std::uint64_t nan() const {
        return infinity() | std::uint64_t{1} << fractionBits >> 1U;
    }

    /// The greatest and least finite values.
    [[nodiscard]] constexpr std::uint64_t largest() const { return isFloat() ? infinity() - 1 : infinity(); }
    [[nodiscard]] constexpr std::uint64_t lowest() const {
        return isFloat() ? signBit() | largest() : signBit();
    }

    /// Of the smallest denormal.
    [[nodiscard]] constexpr int minExponent() const {
        return 1 - static_cast<int>(infinity() >> fractionBits >> 1U) - static_cast<int>(fractionBits);
    }

    [[nodiscard]] constexpr bool isFinite(std::uint64_t value) const {
        return !isFloat() || (value & ~signBit()) < infinity();
    }
    [[nodiscard]] constexpr bool isNan(std::uint64_t value) const {
        return isFloat() && (value & ~signBit()) > infinity();
    }
};

/// In the order of `ElementType`.
inline constexpr std::array elementFormats{
    ElementFormat{.name = "float16", .npy = "f2", .bits = 16, .fractionBits = 10},
    ElementFormat{.name = "float32", .npy = "f4", .bits = 32, .fractionBits = 23},
    ElementFormat{.name = "float64", .npy = "f8", .bits = 64, .fractionBits = 52},
    ElementFormat{.name = "int32", .npy = "i4", .bits = 32, .fractionBits = 0},
    ElementFormat{.name = "int64", .npy = "i8", .bits = 64, .fractionBits = 0},
};

[[nodiscard]] constexpr const ElementFormat& formatOf(ElementType type) {
    return elementFormats[static_cast<std::size_t>(type)];
}

template <ElementType Type>
using NumberOf = std::tuple_element_t<static_cast<std::size_t>(Type),
                                      std::tuple<Float16, float, double, std::int32_t, std::int64_t>>;

/// Calls `use.operator()<type>()`, so that a hot loop is compiled for each type.
void withElementType(ElementType type, const auto& use) {
    switch (type) {
    case ElementType::Float16:
        return use.template operator()<ElementType::Float16>();
    case ElementType::Float32:
        return use.template operator()<ElementType::Float32>();
    case ElementType::Float64:
        return use.template operator()<ElementType::Float64>();
    case ElementType::Int32:
        return use.template operator()<ElementType::Int32>();
    case ElementType::Int64:
        return use.template operator()<ElementType::Int64>();
    }
}

/// ±magnitude * 2^exponent.
struct Decoded {
    std::uint64_t magnitude = 0;
    int exponent = 0;
    bool negative = false;
};

/// Infinities and NaN decode as if the exponents went on, and so as larger than any number of their type.
[[nodiscard]] constexpr Decoded decode(std::uint64_t value, const ElementFormat& format) {
    const bool negative = (value & format.signBit()) != 0;
    if (!format.isFloat()) {
        return {.magnitude = (negative ? 0 - value : value) & format.allBits(),
                .exponent = 0,
                .negative = negative};
    }
    const std::uint64_t rest = value & ~format.signBit();
    const std::uint64_t field = rest >> format.fractionBits;
    // Denormals share the first normal exponent, and lack its leading bit.
    const std::uint64_t steps = field == 0 ? 0 : field - 1;
    return {.magnitude = rest - (steps << format.fractionBits),
            .exponent = format.minExponent() + static_cast<int>(steps),
            .negative = negative};
}

/// An unsigned integer that sorts as the values do, with -0 below +0.
[[nodiscard]] constexpr std::uint64_t orderKey(std::uint64_t value, const ElementFormat& format) {
    return value ^
           (format.isFloat() && (value & format.signBit()) != 0 ? format.allBits() : format.signBit());
}

[[nodiscard]] constexpr std::uint64_t fromOrderKey(std::uint64_t key, const ElementFormat& format) {
    return key ^ (format.isFloat() && (key & format.signBit()) == 0 ? format.allBits() : format.signBit());
}

/// The nearest float64, which is the element itself unless that is an int64 past 2^53.
[[nodiscard]] double numberOf(std::uint64_t value, ElementType type);

/// The nearest element. For an integer type, that must be the number itself.
[[nodiscard]] std::uint64_t elementOf(double number, ElementType type);

/// An element of any type, exactly. It compares as the number does.
struct ExactValue {
    double rounded = 0;
    double rest = 0; ///< what an int64 lost in that rounding

    auto operator<=>(const ExactValue&) const = default;
};

[[nodiscard]] ExactValue exactValueOf(std::uint64_t value, ElementType type);

/// a - b, rounded. It is 0 only where they are equal.
[[nodiscard]] inline double operator-(ExactValue a, ExactValue b) {
    return (a.rounded - b.rounded) + (a.rest - b.rest);
}

/// |a - b|, but 0 between two NaNs, and infinite between a NaN and a number.
[[nodiscard]] double gapBetween(ExactValue a, ExactValue b);

/// With enough digits to tell it from its neighbours.
[[nodiscard]] std::string formatElement(std::uint64_t value, ElementType type);

} // namespace segscope
