#pragma once

#include "app/run/op_result.h"
#include "app/run/result.h"

namespace segscope::cli {

/// A result for a person at a terminal: what was binned, the ledgers side by side, and the verdict.
[[nodiscard]] std::string summaryOf(const Result& result);
[[nodiscard]] std::string summaryOf(const OpResult& result);

[[nodiscard]] std::string summaryOf(std::span<const Finding> findings, std::string_view indent = {});

} // namespace segscope::cli
