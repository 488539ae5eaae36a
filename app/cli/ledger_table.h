#pragma once

#include "core/analysis/result.h"

namespace segscope::cli {

/// The ledgers side by side, without the lines that hold no rows, and then the weights if there are any.
[[nodiscard]] std::string ledgerTable(const Result& result);

} // namespace segscope::cli
