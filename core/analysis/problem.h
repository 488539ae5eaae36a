#pragma once

#include "core/diagnosis/rows.h"

namespace segscope {

struct HistogramProblem {
    Source points;
    Binning binning;
};

/// A job on arrays in memory. Cheap to copy.
using Problem = std::variant<HistogramProblem, ops::Operation>;

/// The rows of a problem whose answer can be replayed: a histogram or a plain segment sum. With `countOnly`,
/// every value is 1.
[[nodiscard]] std::optional<diagnosis::Rows> rowsOf(const Problem& problem, bool countOnly = false);

/// The rows and columns in which a program may have laid out the bins of such a problem.
[[nodiscard]] Shape layoutOf(const Problem& problem);

} // namespace segscope
