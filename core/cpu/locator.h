#pragma once

#include "core/cpu/locate.h"
#include "core/cpu/slot_guide.h"
#include "core/histogram/thresholds.h"

namespace segscope::cpu {

/// Finds the ids of blocks of points, as `combineSlots` numbers them. Safe to share among threads.
template <class T>
class Locator {
public:
    Locator(GridThresholds<T> thresholds, Shape shape);

    /// `x` and `y` each point to a whole block of values. With one axis, `y` is null.
    void locate(const T* x, const T* y, Block<std::uint32_t>& ids) const;

private:
    [[nodiscard]] std::uint32_t idOf(T x, const T* y) const;

    GridThresholds<T> thresholds_;
    Shape shape_;
    std::array<double, maxAxes> margins_{};
    std::array<std::optional<SlotGuide<T>>, maxAxes> guides_; ///< for an axis that no line guesses

    std::optional<std::array<FixedAxis<T>, maxAxes>> fixed_;
};

} // namespace segscope::cpu
