#pragma once

#include "core/data/precision.h"

#include <optional>
#include <string>

namespace segscope {

/// How a file or another program stores a number.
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
    /// For a .npy header. It must be real, and no time.
    [[nodiscard]] std::string code() const;

    [[nodiscard]] bool isFloat() const { return kind == Kind::Float || kind == Kind::BrainFloat; }
    [[nodiscard]] Precision precision() const {
        return kind == Kind::BrainFloat ? precisions::bfloat16 : precisionOf(holder());
    }
    /// The least and the greatest finite value.
    [[nodiscard]] Interval limits() const;

    bool operator==(const NumberType&) const = default;
};

[[nodiscard]] NumberType numberTypeOf(ElementType type);

/// For a .npy header's code, such as "<f4" or "<M8[ns]". Nothing where that is no real number of up to 8
/// bytes.
[[nodiscard]] std::optional<NumberType> numberTypeCoded(std::string_view code);

/// Likewise, and also for "<c8" and "<c16".
[[nodiscard]] std::optional<NumberType> realOrComplexTypeCoded(std::string_view code);

/// For a name such as "float32" or "f32", little-endian.
[[nodiscard]] std::optional<NumberType> numberTypeNamed(std::string_view name);

/// Converts `count` numbers that lie `stride` bytes apart. Times become seconds. Where `to` is an integer
/// type, floats must fit it.
void convertNumbers(const NumberType& type, const char* from, std::int64_t stride, std::size_t count,
                    ElementType to, std::byte* out);

/// An array in another program's memory, as in `ArrayView`, but of any type. It is copied only where
/// `arrayFrom` would, or to widen it. Throws InputError for a uint64 past int64.
[[nodiscard]] ObservedArray numbersAt(const void* first, const NumberType& type, Dimensions shape,
                                      std::vector<std::int64_t> strides = {});

/// The bytes of these numbers in a real, little-endian type, which must hold them. Integers wrap.
template <class Number>
[[nodiscard]] std::string bytesAs(const NumberType& type, std::span<const Number> numbers);

/// The nearest float64 to an instant, so that it has one value whatever unit it was stored in. `nanoseconds`
/// is less than a second, of either sign.
[[nodiscard]] double secondsAt(std::int64_t seconds, std::int64_t nanoseconds);

} // namespace segscope
