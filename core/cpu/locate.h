#pragma once

#include "core/cpu/blocks.h"
#include "core/histogram/thresholds.h"
#include "core/segscope.h"

/// The SIMD stages between a block of coordinates and its bin ids. With one axis, `y` is null.
namespace segscope::cpu {

inline constexpr std::int32_t notFiniteSlot = -1;

/// The widest margin for which a value's slot is always one of two neighbours.
inline constexpr double maxMargin = 0.125;

/// The slots of a block of values. `Thresholds::position` decides, except within `margin` of a whole
/// number, where the threshold itself does. `margin` must bound the line's error, and be at most `maxMargin`.
template <class T>
void slotsByLine(const T* values, const Thresholds<T>& thresholds, double margin, Block<std::int32_t>& slots);

/// An axis's `Thresholds::position` in fixed point, less its margin. A value's bin is sure where that is
/// below `limit`, and its fraction below `sureFraction`.
template <class T>
struct FixedAxis {
    using Real = Thresholds<T>::Real;
    Real origin = 0;
    Real scale = 0;
    Real offset = 0;
    int fractionBits = 0;
    std::uint32_t margin = 0;
    std::uint32_t sureFraction = 0;
    std::uint32_t limit = 0;
};

/// Rows near an edge, outside or not finite.
struct UncertainRows {
    static constexpr std::size_t most = 48;
    std::array<std::uint32_t, most + 16> rows;
    std::size_t count = 0;
};

/// The ids of all but the uncertain rows. It gives up, and is false, where there are too many of those.
template <class T>
[[nodiscard]] bool sureIds(const T* x, const T* y, const std::array<FixedAxis<T>, 2>& axes,
                           Block<std::uint32_t>& ids, UncertainRows& uncertain);

/// A skipped row's id lies past the grid, at bins + its `Skip`, so one counter serves grid and ledger.
void combineSlots(const std::int32_t* x, const std::int32_t* y, Shape shape, Block<std::uint32_t>& ids);

[[nodiscard]] constexpr std::uint32_t skippedId(std::uint32_t bins, Skip reason) {
    return bins + static_cast<std::uint32_t>(reason);
}

} // namespace segscope::cpu
