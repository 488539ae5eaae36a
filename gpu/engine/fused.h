#pragma once

#include "core/data/source.h"
#include "core/histogram/binning.h"
#include "core/scatter/operation.h"
#include "core/sum/answer_builder.h"
#include "gpu/device/device.h"
#include "gpu/kernels/kernel.h"

/// The variants in which one shader does it all. They need cells and edges that each fit a buffer, and sums
/// of ordinary width.
namespace segscope::gpu {

/// The variants that can do the work on this device, and last of all Staged. The first serves until they have
/// been timed.
[[nodiscard]] std::vector<Variant> variantsFor(const Device& device, const Source& source,
                                               const Binning& binning, const CellPlan& plan,
                                               const Limits& limits);
[[nodiscard]] std::vector<Variant> variantsFor(const Device& device, const ops::Operation& operation,
                                               const CellPlan& plan, const Limits& limits);

/// Every faulty kernel is staged.
[[nodiscard]] inline bool fuses(const Kernel& kernel, const Limits& limits,
                                const std::vector<Variant>& variants) {
    return &kernel == &exactKernel() && limits.variant != Variant::Staged && variants.size() > 1;
}

/// Each gives the builder every cell, where the work `fuses`.
void binFused(Device& device, const Source& source, const Binning& binning, const Limits& limits,
              const Progress& progress, AnswerBuilder& builder);
[[nodiscard]] IndexTally scatterFused(Device& device, const ops::Operation& operation, const Limits& limits,
                                      const Progress& progress, AnswerBuilder& builder);

} // namespace segscope::gpu
