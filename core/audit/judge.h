#pragma once

#include "core/audit/tolerance.h"
#include "core/diagnosis/diagnosis.h"

/// Judges the output of a program that need not be exact.
namespace segscope::audit {

struct Judgement {
    /// With values of one type. Unless rows are only counted, the observed side's rows are known only from a
    /// replay.
    Histogram reference;
    Histogram observed;
    Difference difference;
    std::optional<Tolerated> tolerated;
    Diagnosis diagnosis;
};

/// `observed` has an element for each of the reference's bins, and was made in `precision`.
[[nodiscard]] Judgement judge(const diagnosis::Rows& rows, Histogram reference, const Array& observed,
                              const Precision& precision, const Tolerance& tolerance,
                              const Progress& progress = ignoreProgress);

} // namespace segscope::audit
