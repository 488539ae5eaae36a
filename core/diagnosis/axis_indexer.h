#pragma once

#include "core/histogram/axis.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace segscope::diagnosis {

/// The index of a NaN.
inline constexpr std::int64_t noIndex = std::numeric_limits<std::int64_t>::min();

/// Rounds down, and stops so far out that no arithmetic on two indices overflows.
[[nodiscard]] inline std::int64_t floorIndex(double position) {
    if (std::isnan(position)) {
        return noIndex;
    }
    const double near = std::clamp(position, -0x1p31, 0x1p31 - 1);
    const auto cut = static_cast<std::int64_t>(near);
    return cut - (near < static_cast<double>(cut) ? 1 : 0);
}

/// Gives a coordinate its bin on one axis, and an outlier the index that it would have if the axis went on.
class AxisIndexer {
public:
    explicit AxisIndexer(const Axis& axis);

    [[nodiscard]] std::int64_t indexOf(double value) const {
        const double position = positionOf(value);
        // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits.
        const double raised = position + 0x1.8p52;
        const double offset = position - (raised - 0x1.8p52);
        if (std::abs(offset) > margin_ && std::abs(position) < 0x1p30) [[likely]] {
            return static_cast<std::int32_t>(std::bit_cast<std::int64_t>(raised)) +
                   (std::bit_cast<std::int64_t>(offset) >> 63);
        }
        return search(value);
    }

private:
    [[nodiscard]] double positionOf(double value) const { return (value - origin_) * scale_; }
    [[nodiscard]] std::int64_t search(double value) const;

    std::vector<double> edges_; ///< bin i is [edges[i], edges[i + 1])
    double origin_ = 0;
    double scale_ = 0;
    double margin_ = 1; ///< a position this far from a whole number is on the right side of it
};

} // namespace segscope::diagnosis
