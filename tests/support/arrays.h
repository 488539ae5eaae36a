#pragma once

#include "core/array.h"

#include <QString>

#include <optional>

namespace segscope::test {

/// A vector, unless a shape is given.
template <class T>
[[nodiscard]] Array arrayOf(std::vector<T> elements, const std::optional<Dimensions>& shape = {}) {
    Dimensions lengths = shape.value_or(Dimensions{elements.size()});
    return Array::holding(std::move(elements), std::move(lengths));
}

/// "float32 (2,): 1 2.5".
[[nodiscard]] inline QString listArray(const Array& array) {
    std::string text = std::string(formatOf(array.values.type).name) + ' ' + formatShape(array.shape) + ':';
    for (std::size_t i = 0; i < array.values.count; ++i) {
        text += ' ' + formatElement(array.values[i], array.values.type);
    }
    return QString::fromStdString(text);
}

} // namespace segscope::test
