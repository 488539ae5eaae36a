#pragma once

#include "core/histogram/histogram.h"

#include "core/scatter/operation.h"

#include <optional>

namespace segscope {

struct DifferingBin {
    Dimensions place{};
    ElementType type = ElementType::Int64;
    std::uint64_t reference = 0; ///< the bits of an element
    std::uint64_t observed = 0;
};

/// How an observed histogram departs from the reference, bin by bin.
struct Difference {
    struct Weight {
        double missing = 0;
        double surplus = 0;
    };

    std::int64_t bins = 0;               ///< bins that differ, in count or in any bit of their value
    std::int64_t missing = 0;            ///< rows short, summed over the bins that are low
    std::int64_t surplus = 0;            ///< rows in excess, summed over the bins that are high
    std::optional<DifferingBin> worst{}; ///< the first of the bins that differ most
    bool ledgersDiffer = false;

    // Of an audit.
    bool lengthsDiffer = false;     ///< those of the ids and the data
    std::optional<Weight> weight{}; ///< in place of the rows, where sums do not tell them
    std::vector<bool> excused{};    ///< for each bin, whether it differs within the tolerance

    /// The net loss; negative where contributions were invented.
    [[nodiscard]] std::int64_t dropped() const { return missing - surplus; }

    [[nodiscard]] bool any() const { return bins != 0 || ledgersDiffer || lengthsDiffer; }
};

/// 0 between two NaNs, and infinite between a NaN and a number.
[[nodiscard]] long double gapBetween(long double a, long double b);

/// The grids must have the same shape.
[[nodiscard]] Difference compare(const Histogram& reference, const Histogram& observed);

/// Here a bin is an element of the result, and `missing` and `surplus` are slices, from the ledgers.
[[nodiscard]] Difference compare(const ops::Outcome& reference, const ops::Outcome& observed);

} // namespace segscope
