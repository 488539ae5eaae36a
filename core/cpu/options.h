#pragma once

#include <cstddef>

namespace segscope::cpu {

/// How the work is divided. No choice here changes a result.
struct Options {
    int threads = 0; ///< 0 for every core
    std::size_t chunkRows = std::size_t{1} << 22U;
    std::size_t cellBytes = std::size_t{1} << 29U; ///< for the cells of all threads together
};

} // namespace segscope::cpu
