#pragma once

#include <cstddef>
#include <functional>

namespace segscope {
struct Histogram;
} // namespace segscope

namespace segscope::cpu {

/// Gives the histogram of the rows so far.
using Peek = std::function<Histogram()>;

/// How the work is divided. No choice here changes a result.
struct Options {
    int threads = 0; ///< 0 for every core
    std::size_t chunkRows = std::size_t{1} << 22U;
    std::size_t cellBytes = std::size_t{1} << 29U; ///< for the cells of all threads together
    /// Called between the chunks of a heatmap that takes one pass.
    std::function<void(const Peek&)> onChunk{};
};

} // namespace segscope::cpu
