#include "core/data/array.h"

#include "core/support/text.h"

#include <algorithm>
#include <limits>

namespace segscope {
namespace {

std::string listNumbers(std::span<const std::uint64_t> numbers) {
    return listed(numbers, [](std::uint64_t number) { return std::to_string(number); });
}

} // namespace

std::uint64_t elementCount(std::span<const std::uint64_t> shape) {
    std::uint64_t count = 1;
    for (const std::uint64_t length : shape) {
        if (__builtin_mul_overflow(count, length, &count)) {
            count = std::numeric_limits<std::uint64_t>::max();
        }
    }
    return count;
}

Dimensions joined(std::span<const std::uint64_t> first, std::span<const std::uint64_t> second) {
    Dimensions shape(first.begin(), first.end());
    shape.insert(shape.end(), second.begin(), second.end());
    return shape;
}

std::string formatShape(std::span<const std::uint64_t> shape) {
    return '(' + listNumbers(shape) + (shape.size() == 1 ? ",)" : ")");
}

Dimensions placeOf(std::uint64_t position, std::span<const std::uint64_t> shape) {
    Dimensions place(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        place[axis] = position % shape[axis];
        position /= shape[axis];
    }
    return place;
}

std::string formatPlace(std::span<const std::uint64_t> place) {
    return '[' + listNumbers(place) + ']';
}

bool Array::operator==(const Array& other) const {
    return values.type == other.values.type && shape == other.shape &&
           std::ranges::equal(bytes(), other.bytes());
}

} // namespace segscope
