#pragma once

#include "core/cpu/blocks.h"
#include "core/data/array.h"

namespace segscope::cpu {

/// The block of a column that starts at row `first`, as consecutive Ts: the column's own where it has them,
/// and otherwise a copy in `scratch`, which repeats the last row to fill the block.
template <class T>
[[nodiscard]] const T* wholeBlock(const Values& column, std::size_t first, Block<T>& scratch);

} // namespace segscope::cpu
