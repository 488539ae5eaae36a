#pragma once

#include <cstddef>
#include <functional>

namespace segscope {
struct Answer;
} // namespace segscope

namespace segscope::cpu {

/// Gives the answer for the rows so far.
using Peek = std::function<Answer()>;

/// How the work is divided. No choice here changes a result.
struct Options {
    int threads = 0; ///< 0 for every core
    std::size_t chunkRows = std::size_t{1} << 22U;
    std::size_t cellBytes = std::size_t{1} << 29U;   ///< for the cells of all threads together
    std::size_t cachedCells = std::size_t{1} << 16U; ///< past so many, wide rows are sorted by segment
    std::size_t guessedRows = std::size_t{1}
                              << 20U; ///< from so many on, a sample of the values may size the cells
    /// Called between the chunks of a reduction that takes one pass.
    std::function<void(const Peek&)> onChunk{};
};

} // namespace segscope::cpu
