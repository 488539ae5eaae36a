#pragma once

#include "core/audit/judge.h"

/// Histograms with a border of underflow and overflow bins.
namespace segscope {

/// The bins within the border. `inner` is their shape.
[[nodiscard]] Array withoutBorder(const Array& output, const Dimensions& inner);

/// Adds the verdict on the border to that on the bins within. `evidence` is as it was for those, and
/// `observed` is the whole output, in the program's order.
void judgeBorder(Judgement& judgement, diagnosis::Evidence evidence, ObservedArray observed, bool yFirst,
                 const Tolerance& tolerance, const Progress& progress);

} // namespace segscope
