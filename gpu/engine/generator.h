#pragma once

#include "core/data/source.h"
#include "gpu/device/frame.h"

namespace segscope::gpu {

/// What resources/shaders/gaussian.glsl reads.
class Generator {
public:
    Generator(Device& device, const Gaussian& gaussian);

    [[nodiscard]] static GenerateParameters parametersFor(const GeneratedChunk& samples);

    [[nodiscard]] const Buffer& quantiles() const { return quantiles_; }
    [[nodiscard]] const Buffer& placements() const { return placements_; }

private:
    Buffer quantiles_;
    Buffer placements_;
};

} // namespace segscope::gpu
