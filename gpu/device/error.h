#pragma once

#include <stdexcept>

namespace segscope::gpu {

/// The GPU that was asked for is missing or failed. A device that raised one must not be used again.
class GpuError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// After this one the device may be used again, for less.
class OutOfDeviceMemory : public GpuError {
public:
    using GpuError::GpuError;
};

/// The device is sound, and lacks something that a user's shader needs.
class UnsupportedShader : public GpuError {
public:
    using GpuError::GpuError;
};

} // namespace segscope::gpu
