#pragma once

#include "gpu/device/device.h"
#include "gpu/device/error.h"

namespace segscope::gpu {

/// Returns `attempt(limits)`. If the device runs out of memory, the attempt is restarted a few times, each
/// time with a quarter of the batch size and of the cell memory.
auto retryingSmaller(Device& device, const Limits& wanted, const auto& attempt) {
    constexpr int retries = 4;
    Limits limits = device.limits(wanted);
    device.usage().lastVariant.reset();
    for (int retry = 0;; ++retry) {
        try {
            return attempt(limits);
        } catch (const OutOfDeviceMemory&) {
            device.releaseMemory();
            if (retry == retries) {
                throw;
            }
        }
        limits.keptBytes = 0;
        limits.batchRows = std::min(limits.batchRows, std::max<std::size_t>(limits.batchRows / 4, 1024));
        limits.dispatchRows = limits.batchRows;
        limits.cellBytes = std::min(limits.cellBytes, std::max<std::size_t>(limits.cellBytes / 4, 1U << 20U));
    }
}

} // namespace segscope::gpu
