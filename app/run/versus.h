#pragma once

#include "app/run/result.h"

namespace segscope {

/// Two data sets on one grid. Neither is the right one, so the words are "more" and "fewer".

/// How `versus` differs from the first.
struct Contrast {
    std::int64_t rows = 0;  ///< that it has binned beyond the first; negative where it has fewer
    std::int64_t more = 0;  ///< bins in which it has more rows
    std::int64_t fewer = 0; ///< likewise
};

// All of these are for a result that has a `versus`.

[[nodiscard]] Contrast contrastOf(const RunResult& result);
/// What tells the two apart: their files, their filters, or both.
[[nodiscard]] std::array<std::string, 2> namesOfSets(const RunResult& result);
/// "3.1% fewer", or where the first has no rows just "more".
[[nodiscard]] std::string describeChange(const RunResult& result);
[[nodiscard]] std::string versusHeadline(const RunResult& result);
/// The bins that differ, and what the engines made of each data set.
[[nodiscard]] std::string versusEvidence(const RunResult& result);

} // namespace segscope
