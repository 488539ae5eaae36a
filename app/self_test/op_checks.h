#pragma once

#include "app/run/analyzer.h"

/// The self-test's checks of exact sums and operators. Each gives its failure, or nothing.
namespace segscope {

/// Both engines against the oracle, on every data type, and once in tiles and passes.
[[nodiscard]] std::string tryOperator(Analyzer& analyzer, const gpu::DeviceChoice& device,
                                      const ops::Operator& op);

/// Sums that floating-point addition gets wrong, against their known answers.
[[nodiscard]] std::string tryKnownSums(Analyzer& analyzer, const gpu::DeviceChoice& device);

} // namespace segscope
