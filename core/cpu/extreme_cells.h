#pragma once

#include "core/cpu/per_thread.h"
#include "core/sum/cell.h"

namespace segscope::cpu {

/// Per-thread cells for a minimum or a maximum of 32-bit values, each a count and a key in 8 bytes.
class ExtremeCells {
public:
    /// Whether cells of this layout keep nothing else, and so many rows cannot overflow a count.
    [[nodiscard]] static bool suits(const CellLayout& layout, std::size_t rows) {
        return layout.sumLimbs == 0 && layout.extra > Extra::NotFinite && formatOf(layout.type).bits == 32 &&
               rows <= ~0U;
    }

    ExtremeCells(const CellLayout& layout, std::uint32_t count)
        : layout_(layout), count_(count), cells_(count + std::size_t{1}) {}

    /// As `QuickCells::add`.
    void add(const std::uint32_t* ids, const Values& values, const Values& alongside);

    /// As `QuickCells::read`, into cells that are empty.
    void read(std::size_t first, std::span<Limb> cells) const;

private:
    struct Cell {
        std::uint32_t rows;
        std::uint32_t key;
    };

    CellLayout layout_;
    std::uint32_t count_;
    PerThread<Cell> cells_;
};

} // namespace segscope::cpu
