#pragma once

#include "core/data/array.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

namespace segscope {

/// A float type that another program may have added in, imitated in float64.
struct Precision {
    std::string_view name;
    unsigned digits; ///< of the significand, with its leading bit
    double leastNormal;
    double largest;

    /// Where adding ones stops.
    [[nodiscard]] constexpr double plateau() const { return static_cast<double>(std::uint64_t{1} << digits); }

    /// The worst error in rounding a number of this size.
    [[nodiscard]] double halfUlp(double value) const {
        constexpr std::uint64_t exponentBits = std::uint64_t{0x7ff} << 52U;
        const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & exponentBits);
        return std::max(binade, leastNormal) / plateau();
    }

    /// To nearest, with ties to even.
    [[nodiscard]] double round(double value) const {
        if (digits == 24) {
            return static_cast<float>(value);
        }
        const unsigned dropped = 53 - digits;
        if (dropped == 0 || value == 0 || !std::isfinite(value)) {
            return value;
        }
        if (std::abs(value) < leastNormal) [[unlikely]] {
            return value - std::remainder(value, 2 * halfUlp(0));
        }
        auto bits = std::bit_cast<std::uint64_t>(value);
        bits += (std::uint64_t{1} << (dropped - 1)) - 1 + (bits >> dropped & 1U);
        const auto rounded = std::bit_cast<double>(bits >> dropped << dropped);
        return std::abs(rounded) > largest ? rounded * std::numeric_limits<double>::infinity() : rounded;
    }

    [[nodiscard]] bool holds(double value) const { return std::isnan(value) || round(value) == value; }
};

namespace precisions {

inline constexpr Precision bfloat16{
    .name = "bfloat16", .digits = 8, .leastNormal = 0x1p-126, .largest = 0x1.fep127};
inline constexpr Precision float16{.name = "float16", .digits = 11, .leastNormal = 0x1p-14, .largest = 65504};
inline constexpr Precision float32{
    .name = "float32", .digits = 24, .leastNormal = 0x1p-126, .largest = 0x1.fffffep127};
inline constexpr Precision float64{
    .name = "float64", .digits = 53, .leastNormal = 0x1p-1022, .largest = std::numeric_limits<double>::max()};

inline constexpr std::array narrow{bfloat16, float16, float32};

} // namespace precisions

/// In the order of `FloatType`.
inline constexpr std::array floatTypes{precisions::bfloat16, precisions::float16, precisions::float32,
                                       precisions::float64};

[[nodiscard]] constexpr Precision precisionOf(FloatType type) {
    return floatTypes[static_cast<std::size_t>(type)];
}

/// float64 for integers.
[[nodiscard]] constexpr Precision precisionOf(ElementType type) {
    if (type == ElementType::Float16) {
        return precisions::float16;
    }
    return type == ElementType::Float32 ? precisions::float32 : precisions::float64;
}

/// Another program's array of any real type, held in an `ElementType` that can hold it.
struct ObservedArray {
    Array array;
    std::string type = std::string(formatOf(array.values.type).name); ///< as it was made, such as "uint8"
    Precision precision = precisionOf(array.values.type);

    /// The real and the imaginary parts then lie along a last axis of the array.
    [[nodiscard]] bool isComplex() const { return type.starts_with("complex"); }
};

} // namespace segscope
