#pragma once

#include "gpu/shader.h"

#include <span>
#include <vector>

namespace segscope::gpu {

/// Rows [firstRow, firstRow + rows) of the input, whose ids are on the device.
struct Batch {
    std::uint64_t firstRow = 0;
    std::size_t rows = 0;
    std::uint32_t bins = 0; ///< in the whole grid
};

/// The segment sum that a kernel dispatches for a batch.
struct Launch {
    Shader shader = shaders::accumulate;
    std::size_t rows = 0;            ///< at most the batch's
    std::vector<std::uint32_t> data; ///< what each of those rows counts for; with none, 1
};

/// A way to add ids into bins: the right one, or one with a real mistake.
struct Kernel {
    std::string_view name;
    std::string_view summary;
    Launch (*launch)(const Batch& batch);
};

/// The exact kernel first, then the faults.
[[nodiscard]] std::span<const Kernel> kernels();

[[nodiscard]] inline const Kernel& exactKernel() {
    return kernels().front();
}

/// In any letter case. Throws InputError, listing the kernels there are.
[[nodiscard]] const Kernel& findKernel(std::string_view name);

[[nodiscard]] Launch launchShortData(const Batch& batch);

} // namespace segscope::gpu
