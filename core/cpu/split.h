#pragma once

#include "core/cpu/blocks.h"
#include "core/data/array.h"

#include <optional>

namespace segscope::cpu {

/// The SIMD stages of an exact sum. Adding 1.5 * 2^(unit + 52) to a float64 rounds it to a multiple of
/// 2^unit, and leaves the multiplier in the low bits. If the rounding lost nothing, the values can be added
/// as integers. A second word can hold the remainder that the first rounds away.
inline constexpr int firstWordBits = 46;
inline constexpr int secondWordBits = 51;

/// Whether values of this type, all below 2^`highExponent`, can be split into words.
[[nodiscard]] constexpr bool canSplit(ElementType type, int highExponent = 0) {
    return type != ElementType::Float16 && type != ElementType::Int64 && highExponent > -900 &&
           highExponent < 900;
}

/// A whole block of values, summed: first * 2^unit + second * 2^(unit - secondWordBits).
struct BlockSum {
    std::int64_t first = 0;
    std::int64_t second = 0;
    int unit = 0;
    /// Every value is a multiple of 2^low, and below 2^high. Where all are 0, low is not below high.
    int low = 0;
    int high = 0;
};

/// Empty if two words cannot hold the values exactly, or if a value is not finite.
[[nodiscard]] std::optional<BlockSum> sumOfBlock(const Values& values);

/// Both are added to the first word of each term: a count of 1 in its top byte, and a bias that makes the
/// term positive.
inline constexpr std::uint64_t termCount = std::uint64_t{1} << 56U;
inline constexpr std::uint64_t termBias = std::uint64_t{1} << 47U;

struct alignas(64) Terms : std::array<std::uint64_t, 2 * blockRows> {};

struct Split {
    bool whole = false;                  ///< every value fitted
    std::array<std::uint64_t, 2> sums{}; ///< of each word of a whole block's terms, modulo 2^64
};

/// Converts up to a block of values into `words` (1 or 2) words each, and pads the block with zeros. A value
/// that does not fit gets words of 0.
[[nodiscard]] Split splitIntoTerms(const Values& values, int highExponent, std::size_t words, Terms& terms);

/// `extremeKey` for up to a block of float32 or int32 values.
void extremeKeys(const Values& values, bool least, Block<std::uint32_t>& keys);

/// Subtracts `first` from each id. An id outside [first, first + count) becomes `count`.
void confineIds(std::span<const std::uint32_t> ids, std::uint32_t first, std::uint32_t count,
                Block<std::uint32_t>& out);

/// Converts up to a block of int32 or int64 ids to uint32. False unless all are in [0, bound).
[[nodiscard]] bool narrowIds(const Values& ids, std::uint32_t bound, Block<std::uint32_t>& out);

} // namespace segscope::cpu
