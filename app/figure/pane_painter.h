#pragma once

#include "app/figure/figure.h"
#include "app/figure/theme.h"

#include <QRect>

class QPainter;

namespace segscope {

/// Where the heatmap itself goes within `area`.
[[nodiscard]] QRect plotArea(const Pane& pane, const QRect& area);

/// Heading, heatmap, axes and colour bar, with x to the right and y up. The screen and exports share it.
void paintPane(QPainter& painter, const QRect& area, const Pane& pane, const Theme& theme);

} // namespace segscope
