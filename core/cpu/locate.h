#pragma once

#include "core/cpu/block.h"
#include "core/ledger.h"
#include "core/thresholds.h"

/// The SIMD stages between a block of coordinates and its bin ids.
namespace segscope::cpu {

inline constexpr std::int32_t notFiniteSlot = -1;

/// The widest margin for which a value's slot is always one of two neighbours.
inline constexpr double maxMargin = 0.125;

/// The slots of a block of values. `Thresholds::position` decides, except within `margin` of a whole
/// number, where the threshold itself does. `margin` must bound the line's error, and be at most `maxMargin`.
template <class T>
void slotsByLine(const T* values, const Thresholds<T>& thresholds, double margin, Block<std::int32_t>& slots);

/// A skipped row's id lies past the grid, at bins + its `Skip`, so one counter serves grid and ledger.
void combineSlots(const Block<std::int32_t>& x, const Block<std::int32_t>& y, Shape shape,
                  Block<std::uint32_t>& ids);

[[nodiscard]] constexpr std::uint32_t skippedId(std::uint32_t bins, Skip reason) {
    return bins + static_cast<std::uint32_t>(reason);
}

} // namespace segscope::cpu
