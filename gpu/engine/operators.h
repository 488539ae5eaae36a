#pragma once

#include "core/scatter/operation.h"
#include "core/support/progress.h"
#include "gpu/device/device.h"
#include "gpu/kernels/kernel.h"

namespace segscope::gpu {

/// Bad indices are found by the shaders, dropped and tallied. Throws GpuError, or InputError where an integer
/// sum does not fit its type. Only a scatter uses the kernel. With no plan, it makes one.
[[nodiscard]] Answer run(Device& device, const ops::Operation& operation,
                         const Kernel& kernel = exactKernel(), const Progress& progress = ignoreProgress,
                         const Limits& wanted = {}, const std::optional<CellPlan>& plan = {});

} // namespace segscope::gpu
