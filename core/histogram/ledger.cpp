#include "core/histogram/ledger.h"

#include <numeric>

namespace segscope {

std::int64_t Ledger::outside() const {
    const Ledger& rows = *this;
    return rows[Skip::BelowX] + rows[Skip::AboveX] + rows[Skip::BelowY] + rows[Skip::AboveY];
}

std::int64_t Ledger::unaccounted() const {
    return input - binned - noValue - badCell - badRow - std::reduce(skipped.begin(), skipped.end());
}

} // namespace segscope
