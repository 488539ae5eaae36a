#pragma once

#include "app/figure/scene.h"

namespace segscope {

/// Heading, heatmap, axes and colour bar. The screen and exports share it.
void paintPane(QPainter& painter, const QRect& area, const Pane& pane, const Scene& scene);

} // namespace segscope
