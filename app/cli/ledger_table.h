#pragma once

#include "core/histogram/histogram.h"

namespace segscope::cli {

struct LedgerColumn {
    std::string_view engine;
    Ledger ledger;
    std::optional<WeightLedger> weights;
    double seconds = 0; ///< 0 where it is not known
    Known known = Known::Rows;
};

/// The ledgers side by side, without the lines that hold no rows, and then the weights if there are any.
/// `binned` is the name for the rows that were used.
[[nodiscard]] std::string ledgerTable(std::span<const LedgerColumn> columns,
                                      std::string_view binned = "Binned");

} // namespace segscope::cli
