#pragma once

#include "core/scatter/operation.h"
#include "core/support/progress.h"
#include "gpu/device/device.h"

namespace segscope::gpu {

/// Bad indices are found by the shaders, dropped and tallied. Throws GpuError, or InputError where an integer
/// sum does not fit its type.
[[nodiscard]] ops::Outcome run(Device& device, const ops::Operation& operation,
                               const Progress& progress = ignoreProgress, const Limits& wanted = {});

} // namespace segscope::gpu
