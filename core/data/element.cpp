#include "core/data/element.h"

#include <format>
#include <limits>

namespace segscope {

static_assert(std::numeric_limits<long double>::digits >= 64);

long double numberOf(std::uint64_t value, ElementType type) {
    switch (type) {
    case ElementType::Float16:
        return std::bit_cast<_Float16>(static_cast<std::uint16_t>(value));
    case ElementType::Float32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(value));
    case ElementType::Float64:
        return std::bit_cast<double>(value);
    case ElementType::Int32:
        return static_cast<std::int32_t>(value);
    case ElementType::Int64:
        break;
    }
    return static_cast<long double>(static_cast<std::int64_t>(value));
}

std::string formatElement(std::uint64_t value, ElementType type) {
    const long double number = numberOf(value, type);
    switch (type) {
    case ElementType::Float16:
        return std::format("{:.5g}", number);
    case ElementType::Float32:
        return std::format("{}", static_cast<float>(number));
    case ElementType::Float64:
        return std::format("{}", static_cast<double>(number));
    default:
        return std::to_string(static_cast<std::int64_t>(number));
    }
}

} // namespace segscope
