#pragma once

#include "app/figure/scene.h"

namespace segscope {

/// What lies within a pane's frame: its bins as colours or as bars, their values and their contours.
void paintBins(QPainter& painter, const Pane& pane, const Plot& plot, const Scene& scene);
/// The rows along each axis, and the selected ones among them.
void paintMarginals(QPainter& painter, const ValueGrid& grid, const PaneLayout& layout, const Scene& scene);
/// The selection, the outline and the crosshair.
void paintMarks(QPainter& painter, const Plot& plot, const Scene& scene);

/// Black or white, whichever shows on that colour.
[[nodiscard]] QColor inkOn(QRgb colour);

} // namespace segscope
