#pragma once

#include "core/diagnosis/rules/search.h"

/// Weighs the evidence for some rows, words it, and offers them to the inquiry as a fault. Each function
/// gives the confidence with which that was accepted.
namespace segscope::diagnosis::rules {

/// `times` is the rule's outcome, which must have no misfits.
[[nodiscard]] Confidence offerRule(const Equations& system, const Fit& fit, std::vector<std::uint8_t> times);

/// Looks for rows that follow no rule. `system` must be empty.
[[nodiscard]] Confidence offerSingleRows(const Equations& system);

} // namespace segscope::diagnosis::rules
