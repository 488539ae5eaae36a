#pragma once

#include <QSize>

#include <cmath>
#include <functional>
#include <limits>
#include <vector>

namespace segscope {

/// Values to draw, indexed as a grid is.
struct Raster {
    /// Both are NaNs, told apart by their sign.
    static constexpr double empty = std::numeric_limits<double>::quiet_NaN();
    static constexpr double nan = -empty;

    [[nodiscard]] static bool isEmpty(double value) { return std::isnan(value) && !std::signbit(value); }
    [[nodiscard]] static bool isNan(double value) { return std::isnan(value) && std::signbit(value); }

    QSize size;
    std::vector<double> values;
    std::size_t filled = 0; ///< the values that are not `empty`
    double extreme = 0;     ///< the number furthest from zero
    bool hasNan = false;

    [[nodiscard]] double at(int x, int y) const {
        return values[static_cast<std::size_t>(x) * static_cast<std::size_t>(size.height()) +
                      static_cast<std::size_t>(y)];
    }
};

/// The value to draw for a bin's id.
using BinValue = std::function<double(std::size_t id)>;

/// Shrinks to at most `limit`. A cell keeps a `nan`, or the value furthest from zero among its bins, so that
/// one differing bin stays visible and the colour bar stays true.
[[nodiscard]] Raster shrink(QSize size, const BinValue& valueOf, QSize limit);
[[nodiscard]] Raster shrink(const Raster& raster, QSize limit);

} // namespace segscope
