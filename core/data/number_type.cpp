#include "core/data/number_type.h"

#include "core/support/text.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

namespace segscope {
namespace {

using Kind = NumberType::Kind;

static_assert(std::endian::native == std::endian::little);

struct TimeUnit {
    std::string_view code;
    double ticksPerSecond;
    double secondsPerTick;
};
constexpr auto timeUnits = std::to_array<TimeUnit>({{"8[W]", 1, 604'800},
                                                    {"8[D]", 1, 86'400},
                                                    {"8[h]", 1, 3600},
                                                    {"8[m]", 1, 60},
                                                    {"8[s]", 1, 1},
                                                    {"8[ms]", 1e3, 1},
                                                    {"8[us]", 1e6, 1},
                                                    {"8[ns]", 1e9, 1}});

/// Every type that has a name, with its letter in a .npy header.
struct NamedKind {
    Kind kind;
    char letter;
    std::string_view sizes;
};
// NumPy has no bfloat16, and saves that of JAX and TensorFlow as two opaque bytes.
constexpr auto namedKinds = std::to_array<NamedKind>({{Kind::Bool, 'b', "1"},
                                                      {Kind::Signed, 'i', "1248"},
                                                      {Kind::Unsigned, 'u', "1248"},
                                                      {Kind::Float, 'f', "248"},
                                                      {Kind::BrainFloat, 'V', "2"}});

double secondsIn(std::int64_t ticks, const NumberType& type) {
    constexpr std::int64_t exactTicks = std::int64_t{1} << 53U;
    if (ticks == std::numeric_limits<std::int64_t>::min()) { // NaT
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (std::abs(ticks) <= exactTicks || type.ticksPerSecond == 1) {
        return static_cast<double>(ticks) * type.secondsPerTick / type.ticksPerSecond;
    }
    const auto perSecond = static_cast<std::int64_t>(type.ticksPerSecond);
    return secondsAt(ticks / perSecond, ticks % perSecond * (1'000'000'000 / perSecond));
}

/// Calls `use(read)`, where `read` gives the number at an address.
void withReader(const NumberType& type, const auto& use) {
    const auto as = [&]<class T>(T /*example*/, const auto& meaning) {
        use([meaning, swapped = type.bigEndian](const char* at) {
            std::array<char, sizeof(T)> bytes{};
            std::memcpy(bytes.data(), at, sizeof(T));
            if (swapped) {
                std::ranges::reverse(bytes);
            }
            return meaning(std::bit_cast<T>(bytes));
        });
    };
    const auto sized = [&](auto... examples) {
        const auto same = [](auto value) { return value; };
        ((sizeof examples == type.bytes ? as(examples, same) : void()), ...);
    };
    switch (type.kind) {
    case Kind::Bool:
        return as(std::uint8_t{}, [](std::uint8_t byte) { return std::min<int>(byte, 1); });
    case Kind::Signed:
        return sized(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
    case Kind::Unsigned:
        return sized(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
    case Kind::Float:
        return sized(Float16{}, float{}, double{});
    case Kind::BrainFloat:
        return as(std::uint16_t{},
                  [](std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16U); });
    default:
        return as(std::int64_t{}, [type](std::int64_t ticks) { return secondsIn(ticks, type); });
    }
}

Array widenedCopy(const char* first, const NumberType& type, const Dimensions& shape,
                  std::span<const std::int64_t> strides) {
    const ElementType holder = type.holder();
    const std::size_t bytes = formatOf(holder).bytes();
    const std::size_t count = elementCount(shape);
    const std::size_t run = strides.empty() ? count : shape.back();
    std::vector<std::byte> copy = largeVector<std::byte>(count * bytes);
    for (std::size_t done = 0; done < count; done += run) {
        const char* from = first;
        for (std::size_t rest = done, axis = strides.size(); axis-- > 0; rest /= shape[axis]) {
            from += static_cast<std::int64_t>(rest % shape[axis]) * strides[axis];
        }
        convertNumbers(type, from, strides.empty() ? static_cast<std::int64_t>(type.bytes) : strides.back(),
                       run, holder, &copy[done * bytes]);
    }
    return Array::holding(std::move(copy), shape, holder);
}

} // namespace

ElementType NumberType::holder() const {
    if (kind == Kind::Time || kind == Kind::Duration) {
        return ElementType::Float64;
    }
    if (kind == Kind::Float || kind == Kind::BrainFloat) {
        return kind == Kind::BrainFloat ? ElementType::Float32 : static_cast<ElementType>(bytes / 4);
    }
    return bytes < (kind == Kind::Signed ? 8U : 4U) ? ElementType::Int32 : ElementType::Int64;
}

bool NumberType::is(ElementType type) const {
    return kind == numberTypeOf(type).kind && bytes == formatOf(type).bytes() && !bigEndian;
}

std::string NumberType::name() const {
    if (complex) {
        return "complex" + std::to_string(16 * bytes);
    }
    constexpr std::array stems{"bool", "int", "uint", "float", "bfloat", "datetime", "timedelta"};
    return stems[static_cast<std::size_t>(kind)] + (kind == Kind::Bool ? "" : std::to_string(8 * bytes));
}

std::string NumberType::code() const {
    return std::string{bigEndian ? '>' : '<', std::ranges::find(namedKinds, kind, &NamedKind::kind)->letter} +
           std::to_string(bytes);
}

Interval NumberType::limits() const {
    if (isFloat()) {
        return {.lo = -precision().largest, .hi = precision().largest};
    }
    const double span = kind == Kind::Bool ? 2 : std::ldexp(1, static_cast<int>(8 * bytes));
    const double lowest = kind == Kind::Signed ? -span / 2 : 0;
    return {.lo = lowest, .hi = lowest + span - 1};
}

NumberType numberTypeOf(ElementType type) {
    return {.kind = formatOf(type).isFloat() ? Kind::Float : Kind::Signed, .bytes = formatOf(type).bytes()};
}

std::optional<NumberType> numberTypeCoded(std::string_view code) {
    if (code.size() < 3 || std::string_view("<>|=").find(code[0]) == std::string_view::npos) {
        return std::nullopt;
    }
    const bool bigEndian = code[0] == '>';
    for (const NamedKind& each : namedKinds) {
        if (each.letter == code[1] && code.size() == 3 &&
            each.sizes.find(code[2]) != std::string_view::npos) {
            return NumberType{
                .kind = each.kind, .bytes = static_cast<std::size_t>(code[2] - '0'), .bigEndian = bigEndian};
        }
    }
    const auto* unit = std::ranges::find(timeUnits, code.substr(2), &TimeUnit::code);
    if ((code[1] != 'M' && code[1] != 'm') || unit == timeUnits.end()) {
        return std::nullopt;
    }
    return NumberType{.kind = code[1] == 'M' ? Kind::Time : Kind::Duration,
                      .bigEndian = bigEndian,
                      .ticksPerSecond = unit->ticksPerSecond,
                      .secondsPerTick = unit->secondsPerTick};
}

std::optional<NumberType> realOrComplexTypeCoded(std::string_view code) {
    const std::string_view rest = code.substr(code.empty() ? 0 : 1);
    if (rest != "c8" && rest != "c16") {
        return numberTypeCoded(code);
    }
    return NumberType{.bytes = rest == "c8" ? 4U : 8U, .bigEndian = code.front() == '>', .complex = true};
}

std::optional<NumberType> numberTypeNamed(std::string_view name) {
    for (const NamedKind& each : namedKinds) {
        for (const char size : each.sizes) {
            const NumberType type{.kind = each.kind, .bytes = static_cast<std::size_t>(size - '0')};
            if (equalIgnoringCase(name, type.name()) ||
                equalIgnoringCase(name, each.letter + std::to_string(8 * type.bytes))) {
                return type;
            }
        }
    }
    return std::nullopt;
}

void convertNumbers(const NumberType& type, const char* from, std::int64_t stride, std::size_t count,
                    ElementType to, std::byte* out) {
    withReader(type, [=](const auto& read) {
        withElementType(to, [=]<ElementType To> {
            for (std::size_t i = 0; i < count; ++i) {
                const char* place = from + static_cast<std::int64_t>(i) * stride;
                const auto value =
                    static_cast<NumberOf<To>>(read(place)); // NOLINT(bugprone-signed-char-misuse)
                std::memcpy(out + i * sizeof value, &value, sizeof value);
            }
        });
    });
}

ObservedArray numbersAt(const void* first, const NumberType& type, Dimensions shape,
                        std::vector<std::int64_t> strides) {
    if (type.complex) {
        shape.push_back(2);
        strides.resize(strides.empty() ? 0 : shape.size(), static_cast<std::int64_t>(type.bytes));
    }
    const ElementType holder = type.holder();
    Array array = type.is(holder) ? arrayFrom({first, holder, shape, strides})
                                  : widenedCopy(static_cast<const char*>(first), type, shape, strides);
    if (type.kind == Kind::Unsigned && type.bytes == 8 &&
        !allOf(array.values, [](double value) { return value >= 0; })) {
        throw InputError("it has a value of 2^63 or more, and integers must fit int64");
    }
    return {.array = std::move(array), .type = type.name(), .precision = type.precision()};
}

template <class Number>
std::string bytesAs(const NumberType& type, std::span<const Number> numbers) {
    std::string bytes(numbers.size() * type.bytes, '\0');
    const ElementType holder = type.holder();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::uint64_t bits = type.isFloat()
                                 ? elementOf(static_cast<double>(numbers[i]), holder)
                                 : static_cast<std::uint64_t>(static_cast<std::int64_t>(numbers[i]));
        bits >>= type.kind == Kind::BrainFloat ? 16U : 0U;
        std::memcpy(&bytes[i * type.bytes], &bits, type.bytes);
    }
    return bytes;
}
template std::string bytesAs(const NumberType&, std::span<const double>);
template std::string bytesAs(const NumberType&, std::span<const std::int64_t>);

double secondsAt(std::int64_t seconds, std::int64_t nanoseconds) {
    constexpr std::int64_t billion = 1'000'000'000;
    // Below this, a float64 holds the nanoseconds, and only the division rounds. Above it, the fraction's own
    // rounding is too small to change that of the sum.
    constexpr std::int64_t exactSeconds = std::int64_t{1} << 23U;
    return -exactSeconds < seconds && seconds < exactSeconds
               ? static_cast<double>(seconds * billion + nanoseconds) / billion
               : static_cast<double>(seconds) + static_cast<double>(nanoseconds) / billion;
}

} // namespace segscope
