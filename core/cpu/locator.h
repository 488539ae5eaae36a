#pragma once

#include "core/cpu/block.h"
#include "core/thresholds.h"

namespace segscope::cpu {

/// Finds the ids of blocks of points, as `combineSlots` numbers them. Safe to share among threads.
template <class T>
class Locator {
public:
    Locator(GridThresholds<T> thresholds, Shape shape);

    /// `x` and `y` each point to a whole block of values.
    void locate(const T* x, const T* y, Block<std::uint32_t>& ids) const;

private:
    GridThresholds<T> thresholds_;
    Shape shape_;
    double marginX_;
    double marginY_;
};

} // namespace segscope::cpu
