#pragma once

#include "gpu/device/device.h"

#include <functional>
#include <optional>

namespace segscope::gpu {

struct DeviceChoice {
    const Backend* backend = nullptr; ///< null for any
    std::optional<std::size_t> index; ///< within the backend; by default its best

    [[nodiscard]] bool allows(const Backend& candidate) const {
        return backend != nullptr ? backend == &candidate : candidate.built;
    }

    bool operator==(const DeviceChoice&) const = default;
};

/// For a device that is to run a user's shader.
struct ShaderTrial {
    ShaderNeeds needs;
    /// Builds the shader on an open device. Throws UnsupportedShader to skip that device.
    std::function<void(Device&)> build;
};

/// Opens the best device that fits the choice: hardware before software, then by the order of `backends()`.
/// Throws GpuError with each backend's reason, or UnsupportedShader where the shader is the reason.
[[nodiscard]] std::unique_ptr<Device> openDevice(const DeviceChoice& choice,
                                                 const std::optional<ShaderTrial>& trial = {});

struct BackendListing {
    const Backend* backend = nullptr;
    std::vector<DeviceInfo> devices;
    std::vector<std::string> problems; ///< why the backend, or one of its devices, is unusable
};

/// Opens every device of every backend in turn.
[[nodiscard]] std::vector<BackendListing> listBackends();

} // namespace segscope::gpu
