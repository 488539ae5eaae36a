#pragma once

#include "core/data/element.h"

namespace segscope {

/// The sum, mean, minimum or maximum of some numbers as an element, by long addition and long division in
/// binary. It is slow, and shares nothing with the engines. Nothing where an integer does not fit. Only a sum
/// may have no numbers.
[[nodiscard]] std::optional<std::uint64_t> reduceByOracle(std::span<const ExactValue> numbers, Reduce reduce,
                                                          ElementType type);

} // namespace segscope
