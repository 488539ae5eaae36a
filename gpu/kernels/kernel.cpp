#include "gpu/kernels/kernel.h"

#include "core/support/named.h"

#include <algorithm>

namespace segscope::gpu {

namespace {

/// This batch's part of a dispatch of `invocations` in all.
Launch launchOnly(std::uint64_t invocations, const Batch& batch) {
    return {.rows = std::min(invocations - std::min(invocations, batch.firstRow), batch.rows)};
}

// Mistakes that the host makes with the correct shader.

/// unsortedSegmentSum(ones([bins]), ids, bins), where ones([ids.length]) was meant.
Launch launchShortData(const Batch& batch) {
    const std::uint64_t dataLength = batch.bins; // the mistake
    Launch launch = launchOnly(dataLength, batch);
    launch.data.assign(launch.rows, 1);
    return launch;
}

Launch launchDispatchLimit(const Batch& batch) {
    const std::uint64_t needed = (batch.allRows + groupSize - 1) / groupSize;
    const std::uint64_t groups = std::min<std::uint64_t>(needed, 65'535); // the mistake
    return launchOnly(groups * groupSize, batch);
}

Launch launchDroppedTail(const Batch& batch) {
    const std::uint64_t groups = batch.allRows / groupSize; // the mistake
    return launchOnly(groups * groupSize, batch);
}

Launch launchNotCleared(const Batch& batch) {
    return {.rows = batch.rows, .runs = 2}; // the mistake: nothing is cleared between them
}

constexpr std::array table{
    Kernel{.name = "exact", .summary = "Adds every row atomically, into 64-bit counts."},
    Kernel{.name = "short-data",
           .summary =
               "Sizes its dispatch by a data array as long as the grid, so it reads only that many ids.",
           .launch = launchShortData},
    Kernel{.name = "dispatch-limit",
           .summary = "Caps its workgroups at 65,535, and has no loop for the rest.",
           .launch = launchDispatchLimit},
    Kernel{.name = "dropped-tail",
           .summary = "Rounds the number of workgroups down.",
           .launch = launchDroppedTail},
    Kernel{.name = "padded-tail",
           .summary = "Loads 0 in the lanes past the end, and counts it.",
           .adder = "padded_tail"},
    Kernel{.name = "race", .summary = "Reads, adds and writes with no atomic.", .adder = "race"},
    Kernel{.name = "overwrite", .summary = "Stores where it should add.", .adder = "overwrite"},
    Kernel{
        .name = "saturation", .summary = "Counts in float16, which stops at 2,048.", .adder = "saturation"},
    Kernel{.name = "integer-wrap", .summary = "Counts in 8 bits.", .adder = "integer_wrap"},
    Kernel{.name = "id-modulo",
           .summary = "Wraps an index past the end round to the start.",
           .locator = "id_modulo",
           .resolver = "resolve_modulo"},
    Kernel{.name = "id-clamp",
           .summary = "Clamps outliers into the bins at the border.",
           .locator = "id_clamp",
           .resolver = "resolve_clamp"},
    Kernel{.name = "open-upper-edge",
           .summary = "Leaves out the values that equal the upper limit.",
           .lastBin = LastBin::Open},
    Kernel{.name = "edge-rounding",
           .summary = "Trusts a float32 formula for the bin.",
           .locator = "edge_rounding"},
    Kernel{.name = "nan-binned", .summary = "Casts NaN to the index 0.", .locator = "nan_binned"},
    Kernel{.name = "not-cleared",
           .summary = "Does not zero its output after a warm-up run.",
           .launch = launchNotCleared},
    Kernel{.name = "transposed",
           .summary = "Numbers the bins [y, x], as an image does.",
           .locator = "transposed",
           .resolver = "resolve_transposed"},
};

} // namespace

std::span<const Kernel> kernels() {
    return table;
}

const Kernel& findKernel(std::string_view name) {
    return findNamed(table, name, "kernel");
}

} // namespace segscope::gpu
