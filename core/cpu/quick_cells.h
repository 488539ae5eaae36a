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

    QuickCells(const CellLayout& layout, std::uint32_t count);

    /// Every id is at most `count`, which means no cell. Adding is bound by cache latency and leaves memory
    /// bandwidth idle, so it prefetches what follows `values` and `alongside` in their arrays.
    void add(const std::uint32_t* ids, const Values& values, const Values& alongside);

    /// Flushes the quick cells, and returns the exact ones.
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
