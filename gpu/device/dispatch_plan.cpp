#include "gpu/device/dispatch_plan.h"

#include <algorithm>

namespace segscope::gpu {

DispatchPlan planDispatches(std::uint32_t items, std::uint32_t itemsPerGroup, std::uint32_t maxGroups) {
    DispatchPlan plan;
    const std::uint64_t most = std::uint64_t{itemsPerGroup} * maxGroups;
    for (std::uint64_t first = 0; first < items; first += most) {
        const std::uint64_t count = std::min(most, items - first);
        plan.push_back({.first = static_cast<std::uint32_t>(first),
                        .end = static_cast<std::uint32_t>(first + count),
                        .groups = static_cast<std::uint32_t>((count + itemsPerGroup - 1) / itemsPerGroup)});
    }
    return plan;
}

} // namespace segscope::gpu
