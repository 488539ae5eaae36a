#pragma once

#include "core/histogram/binning.h"
#include "core/sum/cell.h"
#include "gpu/engine/point_buffers.h"

namespace segscope::gpu {

/// Whether one shader can do it all: cells and edges that each fit a buffer, and sums of ordinary width,
/// whose weights have the coordinates' type.
[[nodiscard]] bool canFuse(const Source& source, const Binning& binning, const CellLayout& layout,
                           const Limits& limits);

/// Fills the cells of the bins, and after them those of the skipped rows. Frames take as many batches as the
/// device gets through in a few hundredths of a second.
void binFused(Device& device, KeptPoints& points, const Binning& binning, const CellLayout& layout,
              const Limits& limits, const Progress& progress, const CellSink& sink);

} // namespace segscope::gpu
