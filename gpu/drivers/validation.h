#pragma once

namespace segscope::gpu {

/// Has Vulkan's validation layer check every call, and the synchronisation between them, in this process and
/// in those that it starts. A complaint from the layer is then a GpuError. This changes the process's
/// environment, so call it before any thread starts.
void turnOnValidation();

/// Whether that was called, or the user asks for it with SEGSCOPE_VALIDATE=1.
[[nodiscard]] bool validationIsWanted();

} // namespace segscope::gpu
