#pragma once

#include "app/figure/value_grid.h"

#include <QPolygonF>

namespace segscope {

/// The lines along which a grid has one value, in the axes' own values.
struct Contour {
    double level = 0;
    std::vector<QPolygonF> lines;
};

/// They follow the grid after a slight smoothing, or the noise of single bins would tangle them. `adds` says
/// that an empty bin is a 0, as for counts and sums; otherwise lines end at a gap.
[[nodiscard]] std::vector<Contour> contoursOf(const ValueGrid& grid, std::span<const double> levels,
                                              bool adds);

} // namespace segscope
