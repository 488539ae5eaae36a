#pragma once

#include "core/sum/answer.h"
#include "gpu/device/frame.h"

namespace segscope::gpu {

/// What shaders count for themselves during one frame (resources/shaders/tally.glsl).
class Tally {
public:
    explicit Tally(Device& device) : device_(device), buffer_(device, sizeof(Counts)) {}

    /// Before the shaders. Gives the buffer for their binding 0.
    [[nodiscard]] const Buffer& begin(Frame& frame) const;

    /// After the shaders.
    void end(Frame& frame);

    /// After the frame is submitted. Throws GpuError unless the shaders saw this many items.
    void expectSeen(std::size_t items) const;

    [[nodiscard]] std::uint32_t dropped(std::size_t reason) const { return counts_.dropped[reason]; }
    /// What a shader that checks indices dropped. It numbered them from `firstIndex`.
    [[nodiscard]] IndexTally droppedIndices(std::uint64_t firstIndex) const;

private:
    struct Counts {
        std::array<std::uint32_t, skipCount> dropped{};
        std::uint32_t seen = 0;
        std::uint32_t firstBadInverted = 0;
    };

    Device& device_;
    Buffer buffer_;
    Counts counts_;
};

} // namespace segscope::gpu
