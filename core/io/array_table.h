#pragma once

#include "core/io/table.h"

#include <functional>

namespace segscope::io {

/// A vector of texts in a file.
struct StoredTexts {
    std::uint64_t count = 0;
    std::function<std::string(std::uint64_t index)> at{};
};

/// One of several arrays in a file. It is opened only if it is chosen.
struct NamedArray {
    ColumnInfo column;
    std::function<StoredArray(const Progress&)> open;
    std::function<StoredTexts(const Progress&)> openTexts{}; ///< where it has any text
};

/// Only a vector is chosen by default: a file may hold a grid or a label beside the points.
[[nodiscard]] ColumnInfo columnFor(std::string name, const NumberType& type, std::size_t rank);

/// Each array is a column.
[[nodiscard]] std::unique_ptr<Table> tableOf(std::vector<NamedArray> arrays);

/// A vector is one column. A matrix has one point in each row, except that a few long rows are read as one
/// coordinate each. `rowsArePoints` turns that exception off.
[[nodiscard]] std::unique_ptr<Table> tableOf(const StoredArray& array, const Opening& opening,
                                             bool rowsArePoints = false);

} // namespace segscope::io
