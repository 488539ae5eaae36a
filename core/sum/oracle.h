#pragma once

#include "core/data/element.h"
#include "core/sum/reduce.h"

#include <optional>
#include <span>

namespace segscope {

/// The sum, mean, minimum or maximum of some numbers as an element, by binary long addition and the
/// processor's own rounding. It is slow, and shares nothing with the engines. Nothing where an integer does
/// not fit. Only a sum may have no numbers.
[[nodiscard]] std::optional<std::uint64_t> reduceByOracle(std::span<const long double> numbers, Reduce reduce,
                                                          ElementType type);

/// The nearest element, which for an integer type must be the number itself.
[[nodiscard]] std::uint64_t elementOf(long double number, ElementType type);

} // namespace segscope
