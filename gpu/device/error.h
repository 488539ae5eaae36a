#pragma once

#include "core/support/error.h"

namespace segscope::gpu {

/// The GPU that was asked for is missing or failed. A device that raised one must not be used again.
class GpuError : public SubjectFailure {
public:
    using SubjectFailure::SubjectFailure;
};

/// After this error the device may be used again, with smaller allocations.
class OutOfDeviceMemory : public GpuError {
public:
    using GpuError::GpuError;
};

/// The device works, but lacks something that a user's shader needs.
class UnsupportedShader : public GpuError {
public:
    using GpuError::GpuError;
};

} // namespace segscope::gpu
