#include "core/data/array.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace segscope {
namespace {

std::string listNumbers(std::span<const std::uint64_t> numbers) {
    return listed(numbers, [](std::uint64_t number) { return std::to_string(number); });
}

} // namespace

bool holdsIntegers(const Values& values) {
    return !formatOf(values.type).isFloat() ||
           allOf(values, [](double value) { return value == std::trunc(value) && std::abs(value) < 0x1p62; });
}

std::uint64_t elementCount(std::span<const std::uint64_t> shape) {
    std::uint64_t count = 1;
    for (const std::uint64_t length : shape) {
        if (multiplyWraps(count, length, count)) {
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

std::string describeArray(const Array& array) {
    return std::string(formatOf(array.values.type).name) + " of shape " + formatShape(array.shape);
}

Array arrayFrom(const ArrayView& view) {
    const std::size_t rank = view.shape.size();
    Values values{.data = static_cast<const std::byte*>(view.data),
                  .count = elementCount(view.shape),
                  .type = view.type};
    if ((!view.strides.empty() && view.strides.size() != rank) ||
        (view.data == nullptr && values.count != 0) || values.count > std::uint64_t{1} << 48U) {
        throw InputError("an array of shape " + formatShape(view.shape) +
                         " needs its data, at most 2^48 elements, and a stride for each axis or none");
    }
    const auto bytes = static_cast<std::int64_t>(formatOf(view.type).bytes());
    bool regular = true;
    for (std::uint64_t inner = 1, axis = values.count == 0 ? 0 : view.strides.size(); axis-- > 0;
         inner *= view.shape[axis]) {
        if (view.shape[axis] > 1) {
            values.stride = inner == 1 ? view.strides[axis] / bytes : values.stride;
            regular =
                regular && view.strides[axis] == values.stride * bytes * static_cast<std::int64_t>(inner);
        }
    }
    if (regular) {
        return {.shape = view.shape, .values = values, .owner = nullptr};
    }
    ArrayBuilder copy(view.type, view.shape);
    for (std::size_t i = 0; i < values.count; ++i) {
        Values element = values;
        for (std::size_t rest = i, axis = rank; axis-- > 0; rest /= view.shape[axis]) {
            element.data += static_cast<std::int64_t>(rest % view.shape[axis]) * view.strides[axis];
        }
        copy.set(i, element[0]);
    }
    return std::move(copy).finish();
}

Array restrided(const Array& array, const Dimensions& shape, const Dimensions& strides) {
    const auto step = static_cast<std::int64_t>(formatOf(array.values.type).bytes()) * array.values.stride;
    std::vector<std::int64_t> bytes(strides.size());
    std::ranges::transform(strides, bytes.begin(),
                           [step](std::uint64_t stride) { return static_cast<std::int64_t>(stride) * step; });
    Array view = arrayFrom({array.values.data, array.values.type, shape, bytes});
    view.owner = view.owner ? view.owner : array.owner;
    return view;
}

Array swapLeadingAxes(const Array& array, std::uint64_t first, std::uint64_t second) {
    if (first <= 1 || second <= 1) {
        return array;
    }
    const std::uint64_t rest = array.values.count / first / second;
    return restrided(array, {second, first, rest}, {rest, second * rest, 1});
}

bool Array::operator==(const Array& other) const {
    return values.type == other.values.type && shape == other.shape &&
           std::ranges::equal(bytes(), other.bytes());
}

} // namespace segscope
