#pragma once

#include "core/histogram/thresholds.h"
#include "gpu/device/shader.h"

#include <span>
#include <vector>

namespace segscope::gpu {

/// Rows [firstRow, firstRow + rows) of the input, whose ids are on the device.
struct Batch {
    std::uint64_t firstRow = 0;
    std::size_t rows = 0;
    std::uint64_t allRows = 0;
    std::uint32_t bins = 0; ///< in the whole grid
};

/// The segment sum that a kernel dispatches for a batch.
struct Launch {
    Shader shader = shaders::accumulate;
    std::size_t rows = 0;              ///< at most the batch's
    std::vector<std::uint32_t> data{}; ///< what each of those rows counts for; with none, 1
    int runs = 1;
};

/// A way to bin on the device: the right one, or one with a real mistake.
struct Kernel {
    std::string_view name;
    std::string_view summary;
    Launch (*launch)(const Batch& batch) = [](const Batch& batch) { return Launch{.rows = batch.rows}; };
    /// Shaders, by name. The first finds a point's bin, the second checks an id, and the third adds either.
    std::string_view locator = shaders::locateLattice.name;
    std::string_view resolver = shaders::resolve.name;
    std::string_view adder = shaders::accumulate.name;
    LastBin lastBin = LastBin::Closed;
};

/// The exact kernel first, then the faults.
[[nodiscard]] std::span<const Kernel> kernels();

[[nodiscard]] inline const Kernel& exactKernel() {
    return kernels().front();
}

/// In any letter case. Throws InputError, listing the kernels there are.
[[nodiscard]] const Kernel& findKernel(std::string_view name);

} // namespace segscope::gpu
