#pragma once

#include "core/diagnosis/rows.h"

namespace segscope::diagnosis {

/// What one reading tells of the rows, so that no fault is replayed where it would change nothing.
struct RowStatistics {
    RowStatistics() = default;
    RowStatistics(const Rows& rows, const Progress& progress);

    [[nodiscard]] bool constant() const { return leastValue == greatestValue; }

    // Numbers of rows.
    std::uint64_t below = 0;
    std::uint64_t above = 0;
    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::uint64_t skipped = 0;
    std::uint64_t ignored = 0;
    std::uint64_t onUpperEdge = 0;
    std::uint64_t repeats = 0; ///< in the same bin as the row before

    static constexpr std::size_t maxOutliers = 1U << 15U;
    std::vector<Row> outliers; ///< all the rows that have no bin, or none if there are more than that

    // Of the finite values.
    bool whole = true; ///< and not merely too large to have a fraction
    double leastValue = std::numeric_limits<double>::infinity();
    double greatestValue = -std::numeric_limits<double>::infinity();
};

} // namespace segscope::diagnosis
