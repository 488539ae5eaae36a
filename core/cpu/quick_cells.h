#pragma once

#include "core/cpu/per_thread.h"
#include "core/cpu/split.h"
#include "core/sum/cell.h"

namespace segscope::cpu {

/// Per-thread cells of one or two words in front of the exact cells, so that a row costs one addition and far
/// more cells stay in cache. The top byte counts rows; when it wraps, the sum is flushed to the exact cell,
/// which all threads share. The rare value that does not fit the words goes straight to the exact cell, and
/// so does the sum of a block whose rows all fall in one cell.
class QuickCells {
public:
    /// Words per cell, or 0 if too many values would not fit or the cells track a minimum or maximum.
    [[nodiscard]] static std::size_t wordsFor(const CellLayout& layout);

    /// `rows` will be added. Where the layout is guessed, one that is not finite goes to `notFiniteCell`, if
    /// there is one.
    QuickCells(const CellLayout& layout, std::uint32_t count, std::uint64_t rows,
               std::optional<std::uint32_t> notFiniteCell);

    /// Every id is at most `count`, which means no cell. `alongside` is as in `forEachRow`. Throws
    /// WrongGuess.
    void add(const std::uint32_t* ids, const Values& values, const Values& alongside);

    /// Where the layout is guessed, all the values as one cell, added up apart from the others.
    [[nodiscard]] std::vector<Limb> total() const;

    /// The exact cells so far from `first` on, with what the quick ones hold. No thread may be adding.
    void read(std::size_t first, std::span<Limb> cells) const;

private:
    template <std::size_t Words>
    void addTerms(const std::uint32_t* ids, const Terms& terms, const Values& values,
                  const Values& alongside);

    [[nodiscard]] Limb* exactCell(std::size_t id) const { return &exact_[id * layout_.limbs()]; }

    /// Adds quick cells to exact ones whose sums have one or two limbs, with no branch on a sum's sign.
    template <std::size_t SumLimbs>
    void addToShortSums(const std::uint64_t* quick, std::span<Limb> cells) const;

    /// Counts `rows` in an exact cell, and adds the words of so many terms, which include a block's padding.
    template <Sharing Cells>
    void addRows(Limb* cell, std::uint64_t rows, const std::uint64_t* words, std::uint64_t terms) const;

    void addAlone(std::uint32_t id, std::uint64_t value);

    CellLayout layout_;
    std::uint32_t count_;
    std::uint64_t rows_;
    std::optional<std::uint32_t> notFiniteCell_;
    std::size_t words_;
    PerThread<Limb> totals_;
    PerThread<std::uint64_t> quick_;
    ArrayBuilder exactStorage_; ///< not cleared up front, since a large grid may flush nothing to it
    std::span<Limb> exact_ = exactStorage_.elements<Limb>();
};

} // namespace segscope::cpu
