#pragma once

#include "core/scatter/operators.h"

/// Inputs for the self-test and the property tests, which depend only on their seed.
namespace segscope::ops {

/// By seed: ordinary numbers, any bits at all, huge ones that cancel, denormals, ties in rounding, or NaNs
/// and infinities among the ordinary.
[[nodiscard]] Array awkwardArray(ElementType type, const Dimensions& shape, std::uint64_t seed);

/// Arguments that the operator accepts, of any type and rank, with some indices negative or too large where
/// it allows that. Consecutive seeds go through the data types.
[[nodiscard]] Arguments awkwardArguments(const Operator& op, std::uint64_t seed, std::uint64_t leastRows = 0);

} // namespace segscope::ops
