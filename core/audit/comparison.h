#pragma once

#include "core/sum/answer.h"

#include <optional>

namespace segscope {

struct DifferingBin {
    Dimensions place{};
    ElementType type = ElementType::Int64;
    std::uint64_t reference = 0; ///< the bits of an element
    std::uint64_t observed = 0;
};

/// How an observed answer departs from the reference, bin by bin.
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

    [[nodiscard]] bool any() const { return bins != 0 || ledgersDiffer || lengthsDiffer; }
};

/// For two exact engines, whose answers must have the same shape and type. Where they have no counts,
/// `missing` and `surplus` come from the ledgers.
[[nodiscard]] Difference compare(const Answer& reference, const Answer& observed);

} // namespace segscope
