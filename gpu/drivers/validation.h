#pragma once

namespace segscope::gpu {

/// Turns on Vulkan's validation layer, with its synchronisation checks, for this process and its children. An
/// error from the layer is then a GpuError. This changes the process's environment, so call it before any
/// thread starts.
void turnOnValidation();

/// Whether `turnOnValidation` was called, or the user set SEGSCOPE_VALIDATE=1.
[[nodiscard]] bool validationIsWanted();

} // namespace segscope::gpu
