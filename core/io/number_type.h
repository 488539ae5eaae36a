#pragma once

#include "core/data/element.h"

#include <optional>
#include <string>

namespace segscope::io {

/// How a file stores a number.
struct NumberType {
    enum class Kind : std::uint8_t { Bool, Signed, Unsigned, Float, BrainFloat, Time, Duration };

    Kind kind = Kind::Float;
    std::size_t bytes = 8;
    bool bigEndian = false;
    bool complex = false; ///< it is one part of a complex number, and the array has a last axis for the two

    double ticksPerSecond = 1; ///< of a time or a duration
    double secondsPerTick = 1; ///< only the one of these two that is a whole number is set

    /// The narrowest type that holds it; for uint64, the values below 2^63.
    [[nodiscard]] ElementType holder() const;
    /// Whether its bytes are already those of that type.
    [[nodiscard]] bool is(ElementType type) const;
    /// As NumPy calls it, such as "uint8".
    [[nodiscard]] std::string name() const;
};

[[nodiscard]] NumberType numberTypeOf(ElementType type);

/// For a .npy header's code, such as "<f4" or "<M8[ns]". Nothing where that is no real number of up to 8
/// bytes.
[[nodiscard]] std::optional<NumberType> numberTypeCoded(std::string_view code);

/// For a name such as "float32" or "f32", little-endian.
[[nodiscard]] std::optional<NumberType> numberTypeNamed(std::string_view name);

/// Converts `count` numbers that lie `stride` bytes apart. Times become seconds. Where `to` is an integer
/// type, floats must fit it.
void convertNumbers(const NumberType& type, const char* from, std::size_t stride, std::size_t count,
                    ElementType to, std::byte* out);

} // namespace segscope::io
