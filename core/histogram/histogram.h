#pragma once

#include "core/data/array.h"
#include "core/histogram/grid.h"
#include "core/histogram/ledger.h"
#include "core/sum/reduce.h"

#include <optional>

namespace segscope {

/// Where the finite weights went. Each is an exact sum, rounded once.
struct WeightLedger {
    double input = 0;
    double binned = 0;
    std::array<double, skipCount> skipped{};
    double outside = 0;
    double unaccounted = 0;

    bool operator==(const WeightLedger&) const = default;
};

/// Another program's sums do not tell how many rows each bin took.
enum class Known : std::uint8_t {
    Rows,   ///< everything
    Ledger, ///< not the rows in each bin, so the grid has no counts
    Values, ///< nor the ledger's binned rows
};

/// What an engine makes of a source.
struct Histogram {
    Grid grid; ///< rows in each bin
    Ledger ledger;
    std::optional<WeightLedger> weights{};
    Reduce reduce = Reduce::Count;
    /// Unless rows are only counted, a float64 for each bin, or in an audit perhaps an int64. An empty bin's
    /// sum is 0, and its other values NaN.
    std::optional<Array> values{};
    Known known = Known::Rows;

    /// The values, or else a view of the counts that lasts as long as the histogram.
    [[nodiscard]] Array shown() const {
        const Values counts{.data = std::as_bytes(grid.counts()).data(),
                            .count = grid.counts().size(),
                            .type = ElementType::Int64};
        return values.value_or(
            Array{.shape = {grid.shape().nx(), grid.shape().ny()}, .values = counts, .owner = nullptr});
    }

    bool operator==(const Histogram&) const = default;
};

} // namespace segscope
