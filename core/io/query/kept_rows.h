#pragma once

#include "core/io/query/text_column.h"

#include <bit>

namespace segscope::io {

/// Which rows of a frame a filter kept. Those are the points, in order.
struct KeptRows {
    MappedFile bits{};                   ///< one for each row; none where there is no filter
    std::vector<std::uint64_t> before{}; ///< for each chunk, the rows that were kept before it

    [[nodiscard]] bool has(std::uint64_t row) const {
        return before.empty() || (static_cast<unsigned char>(bits.bytes[row / 8]) >> (row % 8) & 1U) != 0;
    }

    [[nodiscard]] std::uint64_t rowOf(std::uint64_t point) const {
        if (before.empty()) {
            return point;
        }
        const auto chunk =
            static_cast<std::size_t>(std::ranges::upper_bound(before, point) - before.begin() - 1);
        std::uint64_t row = chunk * chunkRows;
        std::uint64_t left = point - before[chunk];
        const auto keptInByte = [&] {
            return static_cast<unsigned>(std::popcount(static_cast<unsigned char>(bits.bytes[row / 8])));
        };
        for (; keptInByte() <= left; row += 8) {
            left -= keptInByte();
        }
        while (!has(row) || left-- != 0) {
            ++row;
        }
        return row;
    }
};

} // namespace segscope::io
