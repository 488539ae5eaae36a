#pragma once

#include "app/run/result.h"
#include "app/run/stages.h"

namespace segscope {

/// Completes a result whose subject is a saved array or the user's shader. `points` is absent where the input
/// is ids. After a GpuError from the shader, the result still has its reference.
void judgeForeign(Result& result, io::FileOpener& files, const std::optional<Source>& points,
                  const StageProgress& progress, const Preview& preview);

} // namespace segscope
