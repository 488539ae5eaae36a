#pragma once

#include "core/analysis/result.h"

namespace segscope {

/// What a column of the input is called, and whether it holds times.
struct ColumnLabel {
    std::string name; ///< empty where it has none
    bool time = false;

    bool operator==(const ColumnLabel&) const = default;
};

/// Past this, the lines of a ledger could overflow.
inline constexpr std::int64_t maxMergedRows = std::int64_t{1} << 59U;

/// Of x, y and the weight.
using ColumnLabels = std::array<ColumnLabel, 3>;

/// An exact partial result, with all that it takes to check it against others and to show their merge.
struct Part {
    std::shared_ptr<const Partial> partial;
    std::optional<Binning> binning{};
    std::string_view operatorName{};
    std::uint64_t width = 0; ///< the values for each id or index; 0 for points
    ColumnLabels labels{};
};

/// The result must have kept its partial.
[[nodiscard]] Part partOf(const Result& result, const ColumnLabels& labels = {});

/// Solves the problem on the CPU, and rounds nothing.
[[nodiscard]] Part partOf(const Problem& problem, const StageProgress& progress = {});

/// In any order, this gives the same part. A name on which the two differ is dropped. Throws InputError,
/// which says how `next` differs, unless both are the same reduction on the same grid.
[[nodiscard]] Part merge(const Part& earlier, const Part& next);

/// Rounds it. Throws InputError where a sum of integers does not fit its type.
[[nodiscard]] Result resultOf(const Part& part);

} // namespace segscope
