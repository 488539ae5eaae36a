#pragma once

#include "core/cpu/block.h"
#include "core/data/source.h"

namespace segscope::cpu {

/// A whole block of consecutive values: the column's own where it has them, and otherwise a copy in
/// `scratch`, which repeats the last of the `rowsLeft`.
template <class T>
[[nodiscard]] const T* wholeBlock(Column<T> column, std::size_t rowsLeft, Block<T>& scratch);

} // namespace segscope::cpu
