#pragma once

#include "core/source.h"
#include "gpu/frame.h"

#include <optional>

namespace segscope::gpu {

/// A batch of points on the device, in their own type.
class PointBuffers {
public:
    PointBuffers(Device& device, std::size_t bytesPerColumn, bool weighted);

    /// Makes the samples on the device.
    void fill(Frame& frame, const GeneratedChunk& samples);

    /// Uploads the points.
    template <class T>
    void fill(Frame& frame, const StoredChunk<T>& points);

    [[nodiscard]] const Buffer& x() const { return x_; }
    [[nodiscard]] const Buffer& y() const { return y_; }
    [[nodiscard]] const Buffer& weights() const { return weights_; }
    [[nodiscard]] bool weighted() const { return weighted_; }

private:
    Device& device_;
    Buffer x_;
    Buffer y_;
    Buffer weights_;
    bool weighted_;
    std::optional<Buffer> quantiles_;
};

} // namespace segscope::gpu
