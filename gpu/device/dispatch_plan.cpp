#include "gpu/device/dispatch_plan.h"
#include "gpu/device/shader.h"

#include <algorithm>

namespace segscope::gpu {

std::uint32_t turnsFor(std::uint32_t items, Variant variant, bool software) {
    // Some drivers end an invocation's loops after 65,535 iterations, and a row may search two axes.
    constexpr std::uint32_t mostTurns = 64;
    // The largest GPUs have up to 200 multiprocessors, and each runs four to eight groups at once.
    const std::uint32_t onHardware = variant == Variant::Packed ? 512 : 1024;
    return std::clamp(items / groupSize / (software ? 16 : onHardware), 1U, mostTurns);
}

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
