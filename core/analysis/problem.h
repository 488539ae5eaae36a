#pragma once

#include "core/diagnosis/rows.h"

namespace segscope {

struct HistogramProblem {
    Source points;
    Binning binning;
    HistogramLayout layout{}; ///< of an audited output
};

/// A job on arrays in memory. Cheap to copy.
using Problem = std::variant<HistogramProblem, ops::Operation>;

/// The rows of a problem whose answer can be replayed: a histogram, or a scatter that is no operator or only
/// a plain segment sum. With `countOnly`, every value is 1.
[[nodiscard]] std::optional<diagnosis::Rows> rowsOf(const Problem& problem, bool countOnly = false);

/// The rows and columns in which a program may have laid out the bins of such a problem.
[[nodiscard]] Shape layoutOf(const Problem& problem);

/// How the bins lie in an output of this shape that is audited.
[[nodiscard]] OutputOrder orderOf(const Problem& problem, const Dimensions& output);

} // namespace segscope
