#pragma once

#include "app/figure/figure.h"
#include "app/figure/plot.h"

namespace segscope {

/// What the panes of one row share as they are painted.
struct Scene {
    PaneAxes axes;
    Range window;
    const Theme& theme;
    bool fills = false;       ///< the plot takes all the room, whatever its shape
    double pixelsPerUnit = 1; ///< of the heatmap itself
    std::optional<QPointF> crosshair{};
    std::optional<Range> outline{}; ///< the pinned bin, or the box to zoom to
};

/// Pane `index` of `count`, side by side.
[[nodiscard]] QRect paneArea(const QRect& row, std::size_t index, std::size_t count);

/// Where the heatmap itself goes within `area`.
[[nodiscard]] Plot plotOf(const QRect& area, const Scene& scene);

/// Heading, heatmap, axes and colour bar. The screen and exports share it.
void paintPane(QPainter& painter, const QRect& area, const Pane& pane, const Scene& scene);

} // namespace segscope
