#pragma once

#include "core/cpu/blocks.h"
#include "core/data/array.h"

#include <algorithm>

namespace segscope::cpu {

/// Whether all the ids are the same. Then the block is best added at once, since adding to one cell again and
/// again would wait for each store.
[[nodiscard]] inline bool allInOneCell(std::span<const std::uint32_t> ids) {
    return !ids.empty() && ids.front() == ids.back() && std::equal(ids.begin() + 1, ids.end(), ids.begin());
}

/// Calls `add(i)` for each of a block's values, whose cell is the `words` of `cells` at ids[i]. Adding is
/// bound by cache latency and leaves memory bandwidth idle, so this prefetches what follows `values` and
/// `alongside` in their arrays, and the cells too if they outgrow the cache.
template <class Word>
[[gnu::always_inline]] inline void forEachRow(const std::uint32_t* ids, const Values& values,
                                              const Values& alongside, std::span<Word> cells,
                                              std::size_t words, const auto& add) {
    constexpr std::size_t cachedBytes = std::size_t{1} << 21U;
    constexpr std::size_t ahead = 32;
    constexpr std::size_t rowsInLine = 8;
    const auto pitchOf = [](const Values& array) {
        return array.address(1, formatOf(array.type).bytes()) - array.data;
    };
    const std::array starts{values.data, alongside.data};
    const std::array pitches{pitchOf(values), pitchOf(alongside)};
    const std::size_t rows = values.count;
    const bool large = cells.size_bytes() > cachedBytes;
    std::size_t row = 0;
    for (; row + rowsInLine <= rows; row += rowsInLine) {
        prefetch(starts[0] + static_cast<std::ptrdiff_t>(blockRows + row) * pitches[0]);
        prefetch(starts[1] + static_cast<std::ptrdiff_t>(blockRows + row) * pitches[1]);
        if (large && row + ahead + rowsInLine <= rows) {
#pragma GCC unroll 8
            for (std::size_t i = 0; i < rowsInLine; ++i) {
                prefetch<Access::Write>(cells.data() + words * ids[row + ahead + i]);
            }
        }
#pragma GCC unroll 8
        for (std::size_t i = 0; i < rowsInLine; ++i) {
            add(row + i);
        }
    }
    for (; row < rows; ++row) {
        add(row);
    }
}

} // namespace segscope::cpu
