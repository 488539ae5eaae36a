#include "gpu/kernels/kernel.h"

#include "core/named.h"

#include <array>

namespace segscope::gpu {
namespace {

Launch launchExact(const Batch& batch) {
    return {.rows = batch.rows, .data = {}};
}

constexpr std::array table{
    Kernel{
        .name = "exact", .summary = "Adds every row atomically, into 64-bit counts.", .launch = launchExact},
    Kernel{.name = "short-data",
           .summary =
               "Sizes its dispatch by a data array as long as the grid, so it reads only that many ids.",
           .launch = launchShortData},
};

} // namespace

std::span<const Kernel> kernels() {
    return table;
}

const Kernel& findKernel(std::string_view name) {
    return findNamed(table, name, "kernel");
}

} // namespace segscope::gpu
