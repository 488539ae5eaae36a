#pragma once

#include "gpu/device.h"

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

/// Opens the best device that fits the choice: hardware before software, then by the order of `backends()`.
/// Throws GpuError with each backend's reason.
[[nodiscard]] std::unique_ptr<Device> openDevice(const DeviceChoice& choice,
                                                 Validation validation = Validation::Off);

struct BackendSurvey {
    const Backend* backend = nullptr;
    std::vector<DeviceInfo> devices;
    std::vector<std::string> problems; ///< why the backend, or one of its devices, is unusable
};

/// Opens every device of every backend in turn.
[[nodiscard]] std::vector<BackendSurvey> surveyBackends();

} // namespace segscope::gpu
