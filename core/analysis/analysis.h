#pragma once

#include "core/analysis/result.h"
#include "core/analysis/subject.h"

namespace segscope {

struct AnalysisOptions {
    Tolerance tolerance{};     ///< an `Engine` gets none
    bool withReference = true; ///< only an `Engine` can run without
    bool keepsPartial = false; ///< in the primary side's answer
    bool rounds = true;        ///< as `CellPlan::rounds`; only a run with no subject can do without
    bool fitsMoments = true;   ///< of a histogram
    /// Where the subject fails, the result then has the reference and the reason. Otherwise that is thrown,
    /// and as early as it can be.
    bool survivesFailure = false;
    StageProgress progress{};
    /// Gets what there is of the result so far: some of the reference's rows, or all.
    std::function<void(Result)> preview{};
};

/// The one way from a problem to its result. Throws InputError, SubjectFailure, or whatever `progress`
/// throws.
[[nodiscard]] Result analyze(const Problem& problem, const Subject& subject,
                             const AnalysisOptions& options = {});

} // namespace segscope
