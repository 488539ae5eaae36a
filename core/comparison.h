#pragma once

#include "core/ledger.h"

#include <optional>

namespace segscope {

struct DifferingBin {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::int64_t reference = 0;
    std::int64_t observed = 0;
};

/// How an observed histogram departs from the reference, bin by bin.
struct Difference {
    std::int64_t bins = 0;             ///< bins that differ
    std::int64_t missing = 0;          ///< shortfall, summed over the bins that are low
    std::int64_t surplus = 0;          ///< excess, summed over the bins that are high
    std::optional<DifferingBin> worst; ///< the first of the bins that differ most
    bool ledgersDiffer = false;

    /// The net loss; negative where contributions were invented.
    [[nodiscard]] std::int64_t dropped() const { return missing - surplus; }

    [[nodiscard]] bool any() const { return bins != 0 || ledgersDiffer; }
};

/// The grids must have the same shape.
[[nodiscard]] Difference compare(const Histogram& reference, const Histogram& observed);

} // namespace segscope
