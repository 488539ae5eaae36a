#pragma once

#include "core/cpu/locate.h"
#include "core/histogram/thresholds.h"

namespace segscope::cpu {

/// Finds the ids of blocks of points, as `combineSlots` numbers them. Safe to share among threads.
template <class T>
class Locator {
public:
    Locator(GridThresholds<T> thresholds, Shape shape);

    /// `x` and `y` each point to a whole block of values.
    void locate(const T* x, const T* y, Block<std::uint32_t>& ids) const;

private:
    [[nodiscard]] std::uint32_t idOf(T x, T y, const Thresholds<T>& alongY) const;

    GridThresholds<T> thresholds_;
    Shape shape_;
    double marginX_;
    double marginY_;
    std::optional<std::array<FixedAxis<T>, 2>> fixed_;
};

} // namespace segscope::cpu
