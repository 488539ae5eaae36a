#pragma once

#include "core/data/array.h"
#include "core/data/shape.h"
#include "core/histogram/axis.h"

#include <QPointF>

#include <cmath>
#include <limits>
#include <optional>

namespace segscope {

/// The values to draw, indexed as a grid is, and where they lie.
struct ValueGrid {
    /// Both are NaNs, told apart by their sign.
    static constexpr double empty = std::numeric_limits<double>::quiet_NaN();
    static constexpr double nan = -empty;

    [[nodiscard]] static bool isEmpty(double value) { return std::isnan(value) && !std::signbit(value); }

    /// Where a value lies along axis 0 or 1, counted in bins. Outside the grid it is below 0, or past their
    /// number.
    [[nodiscard]] double placeOf(std::size_t axis, double value) const;
    [[nodiscard]] double valueAtPlace(std::size_t axis, double place) const;
    /// Edges for drawing, which may be an ulp from those of the binning.
    [[nodiscard]] Range boxOf(std::size_t id) const;
    [[nodiscard]] std::optional<std::size_t> binAt(QPointF point) const;

    Shape shape;
    Range range;
    std::vector<double> values;
    std::array<std::optional<Axis>, 2> uneven{}; ///< an axis whose bins are not equal
    std::optional<Array> counts{};               ///< the rows in each bin, where the values are their means
};

/// From 0 to 1 across the interval.
[[nodiscard]] inline double fractionOf(double value, Interval interval) {
    return (value - interval.lo) / (interval.hi - interval.lo);
}

[[nodiscard]] inline double valueAt(double fraction, Interval interval) {
    return interval.lo + fraction * (interval.hi - interval.lo);
}

[[nodiscard]] inline QPointF centreOf(const Range& range) {
    return {valueAt(0.5, range.x), valueAt(0.5, range.y)};
}

} // namespace segscope
