#pragma once

#include "app/figure/charts.h"
#include "app/figure/theme.h"

class QPainter;

namespace segscope {

/// In a row, or two by two where the area is tall.
void paintCharts(QPainter& painter, const QRect& area, std::span<const Chart> charts, const Theme& theme);

} // namespace segscope
