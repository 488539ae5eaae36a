#pragma once

#include "core/sum/answer.h"

namespace segscope {

/// Makes an answer of another program's values, and gives both sides one type: int64 where that holds them,
/// and otherwise float64. With `empty`, the reference gets that value in the bins that have no rows.
[[nodiscard]] Answer align(Answer& reference, const Values& observed, std::optional<double> empty);

} // namespace segscope
