#include "gpu/kernels/kernel.h"

#include <algorithm>

namespace segscope::gpu {

/// unsortedSegmentSum(ones([bins]), ids, bins), where ones([ids.length]) was meant. The shader is the
/// correct one.
Launch launchShortData(const Batch& batch) {
    const std::uint64_t dataLength = batch.bins; // the mistake
    const std::uint64_t unread = dataLength - std::min(dataLength, batch.firstRow);

    Launch launch;
    launch.data.assign(std::min(unread, batch.rows), 1);
    launch.rows = launch.data.size();
    return launch;
}

} // namespace segscope::gpu
