#pragma once

#include "core/audit/comparison.h"
#include "core/audit/observed.h"
#include "core/diagnosis/finding.h"
#include "core/diagnosis/rows.h"

/// Judges the output of a program that need not be exact.
namespace segscope {

/// The bins that differ, and pass.
struct Tolerated {
    std::int64_t bins = 0;
    DifferingBin worst{}; ///< by absolute error
    double error = 0;
    double relativeError = 0; ///< the largest, in any of them
    bool byNumbers = false;   ///< a numeric tolerance let them pass, and not the rule for rounding
};

struct Judgement {
    /// Both have values of one type. Unless rows are only counted, the observed side's rows are known only
    /// from a replay.
    Answer reference;
    Answer observed;
    Difference difference;
    std::optional<Tolerated> tolerated;
    Diagnosis diagnosis;
};

/// `observed` has an element for each of the reference's bins. `layout` is as in `Evidence::shape`.
[[nodiscard]] Judgement judge(const diagnosis::Rows& rows, Shape layout, Answer reference,
                              const ObservedArray& observed, const Tolerance& tolerance,
                              const Progress& progress = ignoreProgress);

} // namespace segscope
