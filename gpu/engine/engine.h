#pragma once

#include "core/data/source.h"
#include "core/histogram/binning.h"
#include "core/scatter/operation.h"
#include "gpu/device/device.h"
#include "gpu/kernels/kernel.h"

namespace segscope::gpu {

/// Bins on the device, a batch at a time. The ledger's skipped rows are counted by the shaders, and `binned`
/// is what the bins hold. With no plan, it makes one. Throws GpuError.
[[nodiscard]] Answer bin(Device& device, const Source& source, const Binning& binning,
                         const Kernel& kernel = exactKernel(), const Progress& progress = ignoreProgress,
                         const Limits& wanted = {}, const std::optional<CellPlan>& plan = {});

/// Bad indices are found by the shaders, dropped and tallied. Throws GpuError, or InputError where an integer
/// sum does not fit its type. Only a scatter uses the kernel. With no plan, it makes one.
[[nodiscard]] Answer run(Device& device, const ops::Operation& operation,
                         const Kernel& kernel = exactKernel(), const Progress& progress = ignoreProgress,
                         const Limits& wanted = {}, const std::optional<CellPlan>& plan = {});

/// The samples that the device makes, read back to be checked. There must be no more than a batch.
[[nodiscard]] std::vector<LatticePoint> generate(Device& device, const GeneratedChunk& samples);

} // namespace segscope::gpu
