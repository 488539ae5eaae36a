#pragma once

#include "core/data/array.h"
#include "core/sum/exact_sum.h"
#include "core/sum/reduce.h"
#include "core/support/progress.h"

namespace segscope {

/// What a cell keeps after its count and its sum. resources/shaders/accumulate.glsl repeats the order.
enum class Extra : std::uint8_t {
    None,
    NotFinite, ///< flags for the NaNs and infinities, which a sum leaves out
    Min,       ///< the largest inverted order key
    Max,       ///< the largest order key
};

namespace flags {
inline constexpr Limb nan = 1;
inline constexpr Limb positiveInfinity = 2;
inline constexpr Limb negativeInfinity = 4;
} // namespace flags

/// How both engines keep a bin or a segment: a limb for the count, the limbs of an exact sum, and perhaps
/// one more. An empty cell is all zeros. The default only counts.
struct CellLayout {
    ElementType type = ElementType::Float32; ///< of the values that are added
    int lowExponent = 0;
    std::uint32_t sumLimbs = 0;
    Extra extra = Extra::None;
    int highExponent = 0;     ///< every value is below 2^highExponent
    int usualLowExponent = 0; ///< most are multiples of 2^usualLowExponent, which only guides the CPU
    bool guessed = false; ///< from a sample, so that a value may be past `highExponent`, or not fit at all

    /// Room for the largest value, as many times as there are terms, and a sign.
    [[nodiscard]] std::uint32_t limbsForSumOf(std::uint64_t terms) const {
        return static_cast<std::uint32_t>(highExponent - lowExponent + (64 - std::countl_zero(terms)) + 1 +
                                          63) /
               64;
    }
    [[nodiscard]] std::size_t limbs() const { return 1 + sumLimbs + (extra == Extra::None ? 0 : 1); }
    [[nodiscard]] std::size_t bytes() const { return limbs() * sizeof(Limb); }
};

[[nodiscard]] constexpr Extra extremeFor(Reduce reduce) {
    if (reduce == Reduce::Min) {
        return Extra::Min;
    }
    return reduce == Reduce::Max ? Extra::Max : Extra::None;
}

/// For a NaN or an infinity.
[[nodiscard]] constexpr Limb notFiniteFlag(std::uint64_t value, const ElementFormat& format) {
    if (format.isNan(value)) {
        return flags::nan;
    }
    return value == format.infinity() ? flags::positiveInfinity : flags::negativeInfinity;
}

/// What a cell keeps of a minimum or a maximum: the better a value, the larger its key, and NaN beats all.
[[nodiscard]] constexpr Limb extremeKey(std::uint64_t value, const ElementFormat& format, Extra extreme) {
    return format.isNan(value) ? format.allBits()
                               : orderKey(value, format) ^ (extreme == Extra::Min ? format.allBits() : 0);
}

/// The value that has this key.
[[nodiscard]] constexpr std::uint64_t extremeOf(Limb key, const CellLayout& layout) {
    const ElementFormat& format = formatOf(layout.type);
    return fromOrderKey(key ^ (layout.extra == Extra::Min ? format.allBits() : 0), format);
}

/// `Type` must be the layout's.
template <ElementType Type>
void addToCell(Limb* cell, const CellLayout& layout, std::uint64_t value) {
    constexpr ElementFormat format = formatOf(Type);
    ++cell[0];
    if (layout.sumLimbs != 0 && format.isFinite(value)) {
        addTerm({cell + 1, layout.sumLimbs}, layout.lowExponent, decode(value, format));
    }
    if (layout.extra == Extra::None) {
        return;
    }
    Limb& extra = cell[1 + layout.sumLimbs];
    if (layout.extra != Extra::NotFinite) {
        extra = std::max(extra, extremeKey(value, format, layout.extra));
    } else if (!format.isFinite(value)) {
        extra |= notFiniteFlag(value, format);
    }
}

void mergeCell(Limb* cell, const Limb* other, const CellLayout& layout);

/// The sum, mean, minimum or maximum of a cell that is not empty, as a `type`: the layout's, float64, or
/// int64 for a sum of integers. Nothing where an integer does not fit.
[[nodiscard]] std::optional<std::uint64_t> valueOfCell(const Limb* cell, const CellLayout& layout,
                                                       Reduce reduce, ElementType type);

/// Takes finished cells, starting with number `firstCell`.
using CellSink = std::function<void(std::size_t firstCell, std::span<const Limb> cells)>;

/// Cells [first, first + count), to be filled by one reading of the input.
struct Pass {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    Progress progress; ///< for this reading
};

/// Shares the cells among as many passes as it takes to stay within `bytes`. There is always at least one.
[[nodiscard]] std::vector<Pass> planPasses(std::uint32_t cells, const CellLayout& layout, std::size_t bytes,
                                           const Progress& progress);

} // namespace segscope
