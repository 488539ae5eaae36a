#pragma once

#include "core/sum/cell.h"
#include "gpu/engine/elements.h"
#include "gpu/kernels/kernel.h"

namespace segscope::gpu {

/// A row with no bin gets this id plus its `Skip`, which is negative as an int32.
inline constexpr std::uint32_t firstSkippedId = 0 - std::uint32_t{skipCount};

/// Cells [first, first + count) on the device, in as many tiles as its buffers require. The heatmap and the
/// operators both add with it.
class Accumulator {
public:
    /// Fewer than `rows` where sums are wide. Their carries may queue on one cell, and a long dispatch would
    /// meet a desktop's watchdog.
    [[nodiscard]] static std::size_t batchFor(const CellLayout& layout, std::size_t rows) {
        const std::size_t slowness = std::max(layout.sumLimbs / 2, 1U);
        return std::max(slowness == 1 ? rows : rows / slowness / groupSize * groupSize,
                        std::min<std::size_t>(rows, 1U << 16U));
    }

    Accumulator(Device& device, const Limits& limits, const CellLayout& layout, std::uint32_t first,
                std::uint32_t count);

    /// Adds values[row] to cell ids[row], if it is one of these. `values` is not read where cells only count.
    void add(Frame& frame, const Buffer& ids, const Buffer& values, const Launch& launch) const;

    /// The sink gets the cells numbered from `first`.
    void read(std::size_t first, const CellSink& sink) const;

private:
    Device& device_;
    CellLayout layout_;
    std::vector<TableTile> tiles_;
};

} // namespace segscope::gpu
