#pragma once

#include "core/data/array.h"

#include <QString>

#include <optional>

namespace segscope::test {

/// "float32 (2,): 1 2.5".
[[nodiscard]] inline QString listArray(const Array& array) {
    std::string text = std::string(formatOf(array.values.type).name) + ' ' + formatShape(array.shape) + ':';
    for (std::size_t i = 0; i < array.values.count; ++i) {
        text += ' ' + formatElement(array.values[i], array.values.type);
    }
    return QString::fromStdString(text);
}

} // namespace segscope::test
