#pragma once

#include "gpu/user/reflection.h"

namespace segscope::gpu {

/// The shader in a form that QRhi, which has no push constants, can run on any backend. The ids, values and
/// bins are at bindings 0 to 2, and each block is a storage buffer after them. Each index into the first
/// three is moved up by `guard`, and their lengths leave out so many elements at each end.
[[nodiscard]] SpirvWords rewrite(const SpirvModule& module, const Reflection& reflection,
                                 std::uint32_t guard);

} // namespace segscope::gpu
