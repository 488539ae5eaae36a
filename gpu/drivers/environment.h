#pragma once

namespace segscope::gpu {

/// Lets the Vulkan and EGL loaders find the software drivers that are installed beside Qt, in addition to
/// the system's. Variables that the user set to choose drivers still decide. This changes the process's
/// environment, so call it before any thread starts.
void addSoftwareDrivers();

/// The software-only Mesa beside Qt has the same library name as the system's, and would hide the system's
/// Intel and AMD drivers from EGL. On a machine that has a GPU, this loads the system's first.
void preferSystemMesa();

/// Turns on Vulkan's validation layer, with its synchronisation checks, for this process and its children. An
/// error from the layer is then a GpuError. This changes the process's environment, so call it before any
/// thread starts.
void turnOnValidation();

/// Whether `turnOnValidation` was called, or the user set SEGSCOPE_VALIDATE=1.
[[nodiscard]] bool validationIsWanted();

} // namespace segscope::gpu
