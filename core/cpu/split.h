#pragma once

#include "core/cpu/block.h"
#include "core/data/array.h"

#include <optional>

namespace segscope::cpu {

/// The SIMD stages of an exact sum. Adding 1.5 * 2^(unit + 52) to a float64 rounds it to a whole number of
/// units, and leaves that number in the low bits. Where nothing is rounded away, integers can do the adding.
/// A second word can take what the first leaves.
inline constexpr int firstWordBits = 46;
inline constexpr int secondWordBits = 51;

/// For values below 2^`highExponent`.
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

/// Nothing where two words cannot hold the values, or one is not finite.
[[nodiscard]] std::optional<BlockSum> sumOfBlock(const Values& values);

/// What is added to the first word of each term: 1 for the count in its top byte, and a bias that makes it
/// positive.
inline constexpr std::uint64_t termCount = std::uint64_t{1} << 56U;
inline constexpr std::uint64_t termBias = std::uint64_t{1} << 47U;

struct alignas(64) Terms : std::array<std::uint64_t, 2 * blockRows> {};

/// Gives each of up to a block of values one word or two. A value that they cannot hold gets 0 for its first,
/// and then the result is false.
bool splitIntoTerms(const Values& values, int highExponent, std::size_t words, Terms& terms);

/// Counts ids from `first`, and gives `count` for any that is not among that many.
void confineIds(std::span<const std::uint32_t> ids, std::uint32_t first, std::uint32_t count,
                Block<std::uint32_t>& out);

/// Up to a block of int32 or int64 ids. False unless all are in [0, bound).
[[nodiscard]] bool narrowIds(const Values& ids, std::uint32_t bound, Block<std::uint32_t>& out);

} // namespace segscope::cpu
