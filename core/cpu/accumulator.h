#pragma once

#include "core/cpu/extreme_cells.h"
#include "core/cpu/quick_cells.h"
#include "core/sum/partial.h"

namespace segscope::cpu {

/// Adds values into the cells of one pass, exactly. Each thread has cells of its own, merged at the end.
class Accumulator {
public:
    /// `rows` is the total number of rows that will be added.
    Accumulator(const CellPlan& plan, const Pass& pass, std::size_t rows);

    [[nodiscard]] std::size_t bytesPerThread() const;

    /// Adds values[i] to cell ids[i], and skips ids outside this pass. `alongside` is the array that the ids
    /// were read from, if any; it is only a hint for prefetching.
    void add(const std::uint32_t* ids, const Values& values, const std::optional<Values>& alongside = {});

    /// As `QuickCells::total`, for a guessed layout.
    [[nodiscard]] std::vector<Limb> total() const { return quick_ ? quick_->total() : std::vector<Limb>(); }

    /// A `CellReader` of the cells so far, with those of all threads merged. No thread may be adding.
    [[nodiscard]] std::span<const Limb> read(std::size_t first, std::size_t count,
                                             std::vector<Limb>& cells) const;

private:
    /// Converts a significand in one binade to the sum's units: a right shift, then a signed power of two.
    struct Scale {
        DoubleLimb factor = 0;
        int down = 0;
    };

    template <ElementType Type, class Sum>
    void addNarrow(Limb* cells, const std::uint32_t* ids, Values values) const;

    CellLayout layout_;
    std::uint32_t first_;
    std::uint32_t count_;
    /// Either replaces the members below, if the values allow.
    std::optional<QuickCells> quick_;
    std::optional<ExtremeCells> extremes_;
    PerThread<Limb> cells_;
    std::vector<Scale>
        scales_; ///< for each binade, where a cell is only a count and a sum of one or two limbs
};

} // namespace segscope::cpu
