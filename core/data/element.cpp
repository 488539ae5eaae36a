#include "core/data/element.h"

#include <bit>
#include <cmath>
#include <format>
#include <limits>

namespace segscope {

double numberOf(std::uint64_t value, ElementType type) {
    switch (type) {
    case ElementType::Float16:
        return std::bit_cast<Float16>(static_cast<std::uint16_t>(value));
    case ElementType::Float32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(value));
    case ElementType::Float64:
        return std::bit_cast<double>(value);
    case ElementType::Int32:
        return static_cast<std::int32_t>(value);
    case ElementType::Int64:
        break;
    }
    return static_cast<double>(static_cast<std::int64_t>(value));
}

std::uint64_t elementOf(double number, ElementType type) {
    switch (type) {
    case ElementType::Float16:
        return std::bit_cast<std::uint16_t>(static_cast<Float16>(number));
    case ElementType::Float32:
        return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    case ElementType::Float64:
        return std::bit_cast<std::uint64_t>(number);
    default:
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(number)) & formatOf(type).allBits();
    }
}

ExactValue exactValueOf(std::uint64_t value, ElementType type) {
    const double rounded = numberOf(value, type);
    if (type != ElementType::Int64) {
        return {.rounded = rounded};
    }
    // A float64 holds each half.
    const std::uint64_t low = value & 0xffff'ffffU;
    return {.rounded = rounded, .rest = (numberOf(value - low, type) - rounded) + static_cast<double>(low)};
}

double gapBetween(ExactValue a, ExactValue b) {
    if (a == b || (std::isnan(a.rounded) && std::isnan(b.rounded))) {
        return 0;
    }
    return std::isnan(a - b) ? std::numeric_limits<double>::infinity() : std::abs(a - b);
}

std::string formatElement(std::uint64_t value, ElementType type) {
    const double number = numberOf(value, type);
    if (!formatOf(type).isFloat()) {
        return std::to_string(type == ElementType::Int32 ? static_cast<std::int32_t>(value)
                                                         : static_cast<std::int64_t>(value));
    }
    if (type == ElementType::Float16) {
        return std::format("{:.5g}", number);
    }
    return type == ElementType::Float32 ? std::format("{}", static_cast<float>(number))
                                        : std::format("{}", number);
}

} // namespace segscope
