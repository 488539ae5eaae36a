#pragma once

#include "core/histogram/thresholds.h"
#include "gpu/engine/point_buffers.h"
#include "gpu/engine/tally.h"

namespace segscope::gpu {

/// Turns points into bin ids on the device.
class Locator {
public:
    /// One for each pair of windows on the axes. Only an axis of millions of bins needs a second.
    struct WindowPair {
        Buffer thresholds;
        LocateParameters parameters;
    };

    template <class T>
    Locator(Device& device, const Limits& limits, const GridThresholds<T>& thresholds,
            std::string_view shader);

    /// The tally counts the rows dropped for each `Skip`.
    void locate(Frame& frame, const PointBuffers& points, std::size_t rows, Format weights, const Buffer& ids,
                Tally& tally) const;

    [[nodiscard]] Shader shader() const { return shader_; }
    [[nodiscard]] std::span<const WindowPair> windowPairs() const { return windowPairs_; }

private:
    Shader shader_;

    std::vector<WindowPair> windowPairs_;
};

} // namespace segscope::gpu
