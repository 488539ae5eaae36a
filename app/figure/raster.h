#pragma once

#include "core/grid.h"

#include <QSize>

namespace segscope {

/// Values to draw, indexed as a grid is.
struct Raster {
    QSize size;
    std::vector<std::int64_t> values;
    std::int64_t extreme = 0; ///< the value furthest from zero

    [[nodiscard]] std::int64_t at(int x, int y) const {
        return values[static_cast<std::size_t>(x) * static_cast<std::size_t>(size.height()) +
                      static_cast<std::size_t>(y)];
    }
};

/// These shrink to at most `limit`. A cell keeps the value furthest from zero among its bins, so that one
/// differing bin stays visible and the colour bar stays true.
[[nodiscard]] Raster shrink(const Grid& grid, QSize limit);
[[nodiscard]] Raster shrink(const Raster& raster, QSize limit);
[[nodiscard]] Raster shrinkDifference(const Grid& reference, const Grid& observed, QSize limit);

} // namespace segscope
