#pragma once

#include "core/cpu/quick_cells.h"
#include "core/sum/cell.h"

namespace segscope::cpu {

/// Adds values into the cells of one pass, exactly. Each thread has cells of its own, merged at the end.
class Accumulator {
public:
    /// `rows` is how many it will be given.
    Accumulator(const CellLayout& layout, const Pass& pass, std::size_t rows);

    [[nodiscard]] std::size_t bytesPerThread() const;

    /// Adds values[i] to cell ids[i], unless that cell is another pass's, or none. `alongside` is what the
    /// ids were read from, if they were: a hint to fetch what follows it.
    void add(const std::uint32_t* ids, const Values& values, const std::optional<Values>& alongside = {});

    [[nodiscard]] std::vector<Limb> finish() &&;

private:
    /// What turns a magnitude of one binade into units of the sum: a shift down, then a signed power of two.
    struct Scale {
        DoubleLimb factor = 0;
        int down = 0;
    };

    template <ElementType Type, class Sum>
    void addNarrow(Limb* cells, const std::uint32_t* ids, Values values) const;

    CellLayout layout_;
    std::uint32_t first_;
    std::uint32_t count_;
    std::optional<QuickCells> quick_; ///< in place of what follows, where the values allow
    PerThread<Limb> cells_;
    std::vector<Scale>
        scales_; ///< for each binade, where a cell is only a count and a sum of one or two limbs
};

} // namespace segscope::cpu
