#pragma once

#include "app/run/result.h"

namespace segscope::cli {

/// A result for a person at a terminal: what was binned, the ledgers side by side, and the verdict.
[[nodiscard]] std::string summaryOf(const RunResult& result);

} // namespace segscope::cli
