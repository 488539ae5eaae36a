#pragma once

#include <algorithm>
#include <cstddef>

namespace segscope {

/// What an audit that passes may take beside its results, which are 24 bytes a bin. Where the bins need more,
/// it reads the rows once for each share of them.
[[nodiscard]] constexpr std::size_t workingBytes(std::size_t bins) {
    return std::max(std::size_t{32} << 20U, 4 * bins);
}

} // namespace segscope
