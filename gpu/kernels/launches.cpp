#include "gpu/kernels/kernel.h"

#include <algorithm>

namespace segscope::gpu {

namespace {

/// This batch's part of a dispatch of `invocations` in all.
Launch launchOnly(std::uint64_t invocations, const Batch& batch) {
    return {.rows = std::min(invocations - std::min(invocations, batch.firstRow), batch.rows)};
}

} // namespace

Launch launchExact(const Batch& batch) {
    return {.rows = batch.rows};
}

/// unsortedSegmentSum(ones([bins]), ids, bins), where ones([ids.length]) was meant.
Launch launchShortData(const Batch& batch) {
    const std::uint64_t dataLength = batch.bins; // the mistake
    Launch launch = launchOnly(dataLength, batch);
    launch.data.assign(launch.rows, 1);
    return launch;
}

Launch launchDispatchLimit(const Batch& batch) {
    const std::uint64_t needed = (batch.allRows + groupSize - 1) / groupSize;
    const std::uint64_t groups = std::min<std::uint64_t>(needed, 65'535); // the mistake
    return launchOnly(groups * groupSize, batch);
}

Launch launchDroppedTail(const Batch& batch) {
    const std::uint64_t groups = batch.allRows / groupSize; // the mistake
    return launchOnly(groups * groupSize, batch);
}

Launch launchNotCleared(const Batch& batch) {
    return {.rows = batch.rows, .runs = 2}; // the mistake: nothing is cleared between them
}

} // namespace segscope::gpu
