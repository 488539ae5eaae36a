#pragma once

#include "core/grid.h"
#include "gpu/frame.h"
#include "gpu/kernels/kernel.h"

namespace segscope::gpu {

/// A grid of 64-bit counts on the device, in as many tiles as its buffers require.
class Accumulator {
public:
    /// `maxRows` is the most that one `add` will bring.
    Accumulator(Device& device, const Limits& limits, Shape shape, std::size_t maxRows);

    /// At most once in a frame.
    void add(Frame& frame, const Buffer& ids, const Launch& launch) const;

    [[nodiscard]] Grid read() const;

private:
    struct Tile {
        Buffer words;
        std::uint32_t firstBin;
        std::uint32_t bins;
    };

    Device& device_;
    Shape shape_;
    Buffer data_;
    std::vector<Tile> tiles_;
};

} // namespace segscope::gpu
