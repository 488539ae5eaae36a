#pragma once

#include "gpu/engine/generator.h"

namespace segscope::gpu {

/// A batch of points on the device: coordinates in their chunk's type, and weights in their own.
class PointBuffers {
public:
    PointBuffers(Device& device, const Limits& limits, std::size_t bytesPerColumn, bool weighted);

    /// Makes the samples on the device, and waits for it.
    void fill(const GeneratedChunk& samples);

    /// Uploads the points, and waits likewise.
    template <class T>
    void fill(const StoredChunk<T>& points);

    [[nodiscard]] const Buffer& x() const { return x_; }
    [[nodiscard]] const Buffer& y() const { return y_; }
    [[nodiscard]] const Buffer& weights() const { return weights_; }

private:
    Device& device_;
    Limits limits_;
    Buffer x_;
    Buffer y_;
    Buffer weights_;

    std::optional<Generator> generator_;
};

} // namespace segscope::gpu
