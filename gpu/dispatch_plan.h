#pragma once

#include <cstdint>
#include <vector>

namespace segscope::gpu {

/// How much a device is given at once. No choice here changes a result.
struct Limits {
    std::uint32_t groups = 65'535;                   ///< workgroups in a dispatch
    std::size_t bufferBytes = std::size_t{1} << 27U; ///< in a storage buffer
    std::size_t batchRows = std::size_t{1} << 22U;   ///< rows between waits for the device
    std::size_t cellBytes = std::size_t{1} << 29U;   ///< of cells in one pass over the input
};

struct Dispatch {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint32_t groups = 0;

    bool operator==(const Dispatch&) const = default;
};

using DispatchPlan = std::vector<Dispatch>;

/// Covers items [0, items) once. OpenGL skips a dispatch of too many groups, and QRhi reports success.
[[nodiscard]] DispatchPlan planDispatches(std::uint32_t items, std::uint32_t itemsPerGroup,
                                          std::uint32_t maxGroups);

} // namespace segscope::gpu
