#pragma once

#include "core/data/element.h"
#include "core/platform/pages.h"

#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace segscope {

/// A view of elements that lie `stride` elements apart. They need no alignment.
struct Values {
    const std::byte* data = nullptr;
    std::size_t count = 0;
    ElementType type = ElementType::Float64;
    std::ptrdiff_t stride = 1; ///< it may be negative, or 0

    /// Where element `i` would be, were each `bytes` long.
    [[nodiscard]] const std::byte* address(std::size_t i, std::size_t bytes) const {
        return data + static_cast<std::ptrdiff_t>(i * bytes) * stride;
    }

    /// The bits of element `i`, where the type is known to be `Type`.
    template <ElementType Type>
    [[nodiscard]] std::uint64_t at(std::size_t i) const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, address(i, formatOf(Type).bytes()), formatOf(Type).bytes());
        return bits;
    }

    [[nodiscard]] std::uint64_t operator[](std::size_t i) const {
        std::uint64_t bits = 0;
        withElementType(type, [&]<ElementType Type> { bits = at<Type>(i); });
        return bits;
    }

    /// Element `i` as a `Number`, where the type is known to be `Type`.
    template <ElementType Type, class Number = double>
    [[nodiscard]] Number numberAt(std::size_t i) const {
        NumberOf<Type> value{};
        std::memcpy(&value, address(i, sizeof value), sizeof value);
        return static_cast<Number>(value);
    }

    [[nodiscard]] ExactValue exactAt(std::size_t i) const { return exactValueOf((*this)[i], type); }

    /// For integer types.
    [[nodiscard]] std::int64_t integerAt(std::size_t i) const {
        return type == ElementType::Int32 ? static_cast<std::int32_t>(at<ElementType::Int32>(i))
                                          : static_cast<std::int64_t>(at<ElementType::Int64>(i));
    }

    [[nodiscard]] Values slice(std::size_t first, std::size_t length) const {
        return {
            .data = address(first, formatOf(type).bytes()), .count = length, .type = type, .stride = stride};
    }
};

/// A copy in another type, which must be able to hold them.
template <class Number>
[[nodiscard]] std::vector<Number> numbersOf(const Values& values) {
    std::vector<Number> numbers(values.count);
    withElementType(values.type, [&]<ElementType Type> {
        for (std::size_t i = 0; i < values.count; ++i) {
            numbers[i] = values.numberAt<Type, Number>(i);
        }
    });
    return numbers;
}

/// Whether `holds` for each of them, as a double. It makes no copy.
[[nodiscard]] bool allOf(const Values& values, const auto& holds) {
    bool all = true;
    withElementType(values.type, [&]<ElementType Type> {
        for (std::size_t i = 0; all && i < values.count; ++i) {
            all = holds(values.numberAt<Type>(i));
        }
    });
    return all;
}

/// Whether each is a whole number that an int64 holds with room to spare.
[[nodiscard]] bool holdsIntegers(const Values& values);

/// The product, or the largest uint64 where it overflows.
[[nodiscard]] std::uint64_t elementCount(std::span<const std::uint64_t> shape);

[[nodiscard]] Dimensions joined(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second);

/// As Python prints it: "()", "(3,)", "(3, 2)".
[[nodiscard]] std::string formatShape(std::span<const std::uint64_t> shape);

/// The indices of C-order element `position` in an array of this shape.
[[nodiscard]] Dimensions placeOf(std::uint64_t position, std::span<const std::uint64_t> shape);

/// "[1, 0]".
[[nodiscard]] std::string formatPlace(std::span<const std::uint64_t> place);

/// An array of any rank in C order. Cheap to copy, and immutable.
struct Array {
    Dimensions shape;
    Values values;
    std::shared_ptr<const void> owner; ///< keeps `values` alive

    /// `elements` are the values, or their bytes.
    template <class T>
    [[nodiscard]] static Array holding(std::vector<T> elements, Dimensions shape,
                                       ElementType type = elementTypeOf<T>()) {
        const auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
        const Values values{
            .data = std::as_bytes(std::span(*owner)).data(), .count = elementCount(shape), .type = type};
        return {.shape = std::move(shape), .values = values, .owner = owner};
    }

    /// The stride must be 1.
    [[nodiscard]] std::span<const std::byte> bytes() const {
        return {values.data, values.count * formatOf(values.type).bytes()};
    }

    /// The same type, shape and bits.
    bool operator==(const Array& other) const;
};

/// The view's own memory where one stride leads through it in C order, and otherwise a copy. Throws
/// InputError.
[[nodiscard]] Array arrayFrom(const ArrayView& view);

/// Another view of the same elements, with `strides` counted in elements. It is copied as in `arrayFrom`.
[[nodiscard]] Array restrided(const Array& array, const Dimensions& shape, const Dimensions& strides);

/// Takes the elements as an array of shape (first, second, rest), and gives that of shape (second, first,
/// rest).
[[nodiscard]] Array swapLeadingAxes(const Array& array, std::uint64_t first, std::uint64_t second);

/// "float32 of shape (3,)".
[[nodiscard]] std::string describeArray(const Array& array);

/// A vector, unless a shape is given.
template <class T>
[[nodiscard]] Array arrayOf(std::vector<T> elements, const std::optional<Dimensions>& shape = {}) {
    Dimensions lengths = shape.value_or(Dimensions{elements.size()});
    return Array::holding(std::move(elements), std::move(lengths));
}

/// An array that is being filled, from any number of threads. It starts as zeros.
class ArrayBuilder {
public:
    ArrayBuilder(ElementType type, Dimensions shape)
        : type_(type),
          shape_(std::move(shape)),
          bytes_(untouchedZeros(elementCount(shape_) * formatOf(type).bytes())) {}

    ArrayBuilder(ArrayBuilder&&) = default;
    ArrayBuilder& operator=(ArrayBuilder&&) = default;

    void set(std::size_t i, std::uint64_t bits) {
        withElementType(type_, [&]<ElementType Type> {
            std::memcpy(bytes_.get() + i * formatOf(Type).bytes(), &bits, formatOf(Type).bytes());
        });
    }

    /// `T` must be as large as the type.
    template <class T>
    [[nodiscard]] std::span<T> elements() const {
        return {reinterpret_cast<T*>(bytes_.get()), elementCount(shape_)};
    }

    [[nodiscard]] Array finish() && {
        const Values values{.data = bytes_.get(), .count = elementCount(shape_), .type = type_};
        return {.shape = std::move(shape_), .values = values, .owner = std::move(bytes_)};
    }

private:
    ElementType type_;
    Dimensions shape_;
    std::shared_ptr<std::byte> bytes_;
};

} // namespace segscope
