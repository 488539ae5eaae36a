#pragma once

#include "core/ledger.h"
#include "core/thresholds.h"
#include "gpu/point_buffers.h"

namespace segscope::gpu {

/// What the device counted while it located one batch.
struct Tally {
    std::array<std::uint32_t, skipCount> skipped{};
    std::uint32_t seen = 0;
};

/// Turns points into bin ids on the device. A row with no bin gets the id -1, and is tallied.
class Locator {
public:
    template <class T>
    Locator(Device& device, const Limits& limits, const GridThresholds<T>& thresholds);

    /// `tally` is filled when the frame is submitted.
    void locate(Frame& frame, const PointBuffers& points, std::size_t rows, const Buffer& ids,
                Tally& tally) const;

private:
    /// One for each pair of windows on the axes. Only an axis of millions of bins needs a second.
    struct Pass {
        Buffer thresholds;
        LocateParameters parameters;
    };

    Shader shader_;
    Buffer tally_;
    std::vector<Pass> passes_;
};

} // namespace segscope::gpu
