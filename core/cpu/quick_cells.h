#pragma once

#include "core/cpu/per_thread.h"
#include "core/cpu/split.h"
#include "core/sum/cell.h"

namespace segscope::cpu {

/// Cells of one word or two in front of the exact ones, so that a row is one addition and far more cells stay
/// in cache. The top byte counts rows, and when it wraps the cell moves its sum on to the exact cell, which
/// all threads share. So does, at once, the rare value that the words cannot hold.
class QuickCells {
public:
    /// 0 where too many of the values would not fit, or cells keep an extreme.
    [[nodiscard]] static std::size_t wordsFor(const CellLayout& layout);

    QuickCells(const CellLayout& layout, std::uint32_t count);

    /// Every id is at most `count`, which stands for no cell. Adding waits on the cache and leaves memory
    /// idle, so it fetches what follows `values` and `alongside` in their arrays.
    void add(const std::uint32_t* ids, const Values& values, const Values& alongside);

    /// Exact cells.
    [[nodiscard]] std::vector<Limb> finish() &&;

private:
    template <std::size_t Words, bool Prefetch>
    void addTerms(const std::uint32_t* ids, const Terms& terms, const Values& values,
                  const Values& alongside);

    /// Empties a quick cell that has taken `rows` rows into exact cell `id`.
    template <Sharing Cells>
    void spill(std::size_t id, std::uint64_t* quick, std::uint64_t rows);

    void addAlone(std::uint32_t id, std::uint64_t value);

    CellLayout layout_;
    std::uint32_t count_;
    std::size_t words_;
    PerThread<std::uint64_t> quick_;
    std::vector<Limb> exact_;
};

} // namespace segscope::cpu
