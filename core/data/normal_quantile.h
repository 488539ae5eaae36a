#pragma once

#include <cstdint>
#include <span>

namespace segscope {

/// One quadratic piece of |z| over the tail probability, in Q28: start - t * (slope - t * curve).
struct QuantilePiece {
    std::uint32_t start;
    std::uint32_t slopeAndCurve; ///< slope in the top 22 bits; curve / 4 in the low 10
};

inline constexpr std::size_t quantileOctaves = 32;
inline constexpr std::size_t piecesPerOctave = 128;

/// Octave k covers tail probabilities [2^-(k+2), 2^-(k+1)). The table is made with + - * / alone, so
/// it has the same bits on every platform.
[[nodiscard]] std::span<const QuantilePiece> quantileTable();

/// |z| in Q28 for a standard normal whose tail probability is (word | 1) / 2^33; bit 0 is left for the
/// sign. Integers only, because GPUs round floats differently. The SIMD and shader versions repeat it.
[[nodiscard]] std::uint32_t normalMagnitude(std::uint32_t word);

} // namespace segscope
