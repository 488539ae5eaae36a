#pragma once

#include "core/cpu/blocks.h"
#include "core/data/gaussian.h"

namespace segscope::cpu {

/// `Gaussian::sample` for a block of samples, starting at index `first`, which must be even.
void generateBlock(const Gaussian& gaussian, std::uint64_t first, Block<std::int32_t>& x,
                   Block<std::int32_t>& y);

} // namespace segscope::cpu
