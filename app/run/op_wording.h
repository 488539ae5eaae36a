#pragma once

#include "app/run/op_result.h"

/// An operator's result in words, the same in the terminal and in figures.
namespace segscope {

[[nodiscard]] std::string headline(const OpResult& result);
[[nodiscard]] std::string evidence(const OpResult& result);

/// "float32 of shape (3,)".
[[nodiscard]] std::string describeArray(const Array& array);

/// A line for the negative ids and a line for the bad indices, where there were any.
[[nodiscard]] std::vector<std::string> describeDropped(const OpResult& result);

} // namespace segscope
