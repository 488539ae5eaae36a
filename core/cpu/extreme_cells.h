#pragma once

#include "core/cpu/per_thread.h"
#include "core/sum/cell.h"

namespace segscope::cpu {

/// Per-thread cells for a minimum or a maximum of 32-bit values, each one word: the key above the count.
class ExtremeCells {
public:
    /// Whether cells of this layout keep nothing else, and so many rows cannot overflow a count.
    [[nodiscard]] static bool suits(const CellLayout& layout, std::size_t rows) {
        return layout.sumLimbs == 0 && layout.extra > Extra::NotFinite && formatOf(layout.type).bits == 32 &&
               rows <= ~0U;
    }

    ExtremeCells(const CellLayout& layout, std::uint32_t count)
        : layout_(layout), count_(count), words_(count + std::size_t{1}) {}

    /// As `QuickCells::add`.
    void add(const std::uint32_t* ids, const Values& values, const Values& alongside);

    /// Cells of the layout.
    [[nodiscard]] std::vector<Limb> finish() const;

private:
    CellLayout layout_;
    std::uint32_t count_;
    PerThread<std::uint64_t> words_;
};

} // namespace segscope::cpu
