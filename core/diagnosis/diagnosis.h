#pragma once

#include "core/diagnosis/replay.h"
#include "core/diagnosis/trace.h"

namespace segscope {

/// What a diagnosis starts by working out, for a caller that has done so already.
struct Baseline {
    std::optional<diagnosis::RowStatistics> statistics{};
    std::optional<diagnosis::Replay> replay{}; ///< of the correct kernel
};

/// Why the observed bins are not the reduction of the rows. It finds nothing where they are, rounding aside,
/// and the arrays are equally long.
[[nodiscard]] Diagnosis diagnose(diagnosis::Evidence evidence, const Progress& progress = ignoreProgress,
                                 Baseline baseline = {});

} // namespace segscope
