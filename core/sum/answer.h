#pragma once

#include "core/data/array.h"
#include "core/sum/reduce.h"

#include <algorithm>

namespace segscope {

[[nodiscard]] constexpr bool isOutside(Skip reason) {
    return reason != Skip::NotFinite && reason != Skip::BadId;
}

/// Where the finite weights went. Each is an exact sum, rounded once.
struct WeightLedger {
    double input = 0;
    double binned = 0;
    std::array<double, skipCount> skipped{};
    double outside = 0;
    double unaccounted = 0;
    double ignored = 0;

    bool operator==(const WeightLedger&) const = default;
};

/// The rows that an operator dropped for their indices.
struct IndexTally {
    std::int64_t negative = 0;
    std::int64_t bad = 0;
    std::uint64_t firstBad = ~std::uint64_t{0};

    void add(const IndexTally& other) {
        negative += other.negative;
        bad += other.bad;
        firstBad = std::min(firstBad, other.firstBad);
    }

    bool operator==(const IndexTally&) const = default;
};

struct Partial;

/// What an engine, or another program, makes of a problem. Cheap to copy.
struct Answer {
    /// The rows in each bin, as int64. An operator does not keep them, and another program's sums do not tell
    /// them.
    std::optional<Array> counts{};
    std::optional<Array> values{}; ///< unless rows are only counted
    Reduce reduce = Reduce::Count;
    Ledger ledger{};
    bool binnedIsKnown = true; ///< false where only the sums are, so that the ledger's `binned` means nothing
    std::optional<WeightLedger> weights{};
    IndexTally dropped{};                     ///< of an operator
    std::shared_ptr<const Partial> partial{}; ///< where the plan asked to keep it

    /// The values, or else the counts.
    [[nodiscard]] const Array& shown() const {
        const std::optional<Array>& array = values ? values : counts;
        return array ? *array : throw std::logic_error("an answer has no array");
    }
    /// Empty where there are none.
    [[nodiscard]] std::span<const std::int64_t> rowCounts() const {
        const Values all = counts ? counts->values : Values{};
        return {reinterpret_cast<const std::int64_t*>(all.data), all.count};
    }

    bool operator==(const Answer&) const = default;
};

} // namespace segscope
