#pragma once

#include "core/thresholds.h"
#include "gpu/point_buffers.h"
#include "gpu/tally.h"

namespace segscope::gpu {

/// A row with no bin gets this id plus its `Skip`, which is negative as an int32.
inline constexpr std::uint32_t firstSkippedId = 0 - std::uint32_t{skipCount};

/// Turns points into bin ids on the device.
class Locator {
public:
    /// One for each pair of windows on the axes. Only an axis of millions of bins needs a second.
    struct Pass {
        Buffer thresholds;
        LocateParameters parameters;
    };

    template <class T>
    Locator(Device& device, const Limits& limits, const GridThresholds<T>& thresholds,
            std::string_view shader);

    /// The tally counts the rows dropped for each `Skip`.
    void locate(Frame& frame, const PointBuffers& points, std::size_t rows, const Buffer& ids,
                Tally& tally) const;

    [[nodiscard]] Shader shader() const { return shader_; }
    [[nodiscard]] std::span<const Pass> passes() const { return passes_; }

private:
    Shader shader_;

    std::vector<Pass> passes_;
};

} // namespace segscope::gpu
