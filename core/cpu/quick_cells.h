#pragma once

#include "core/cpu/per_thread.h"
#include "core/cpu/split.h"
#include "core/sum/cell.h"

namespace segscope::cpu {

/// Per-thread cells of one or two words in front of the exact cells, so that a row costs one addition and far
/// more cells stay in cache. The top byte counts rows; when it wraps, the sum is flushed to the exact cell,
/// which all threads share. The rare value that does not fit the words goes straight to the exact cell.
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

    /// Flushes the quick cells, and returns the exact ones.
    [[nodiscard]] std::vector<Limb> finish() &&;

private:
    template <std::size_t Words>
    void addTerms(const std::uint32_t* ids, const Terms& terms, const Values& values,
                  const Values& alongside);

    /// Empties a quick cell that has taken `rows` rows into exact cell `id`.
    template <Sharing Cells>
    void spill(std::size_t id, std::uint64_t* quick, std::uint64_t rows);

    /// Adds the words of so many terms to an exact cell.
    template <Sharing Cells>
    void addWords(Limb* cell, const std::uint64_t* words, std::uint64_t terms) const;

    void addAlone(std::uint32_t id, std::uint64_t value);

    CellLayout layout_;
    std::uint32_t count_;
    std::uint64_t rows_;
    std::optional<std::uint32_t> notFiniteCell_;
    std::size_t words_;
    PerThread<Limb> totals_;
    PerThread<std::uint64_t> quick_;
    std::vector<Limb> exact_;
};

} // namespace segscope::cpu
