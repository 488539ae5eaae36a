#pragma once

#include "core/audit/comparison.h"
#include "core/audit/observed.h"
#include "core/diagnosis/evidence.h"
#include "core/diagnosis/finding.h"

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
    double empty = 0;                    ///< what an empty bin was to hold
    std::optional<double> sensitivity{}; ///< of a pass
};

/// All but the observed values. `layout` is as in `Evidence::shape`.
[[nodiscard]] diagnosis::Evidence evidenceFor(const diagnosis::Rows& rows, Shape layout,
                                              const ObservedArray& observed, const OutputOrder& order,
                                              const Tolerance& tolerance);

/// `observed` has an element for each of the reference's bins, in the same order.
[[nodiscard]] Judgement judge(diagnosis::Evidence evidence, Answer reference, const ObservedArray& observed,
                              const Tolerance& tolerance, const Progress& progress = ignoreProgress);

} // namespace segscope
