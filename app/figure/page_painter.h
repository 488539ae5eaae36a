#pragma once

#include "app/figure/figure.h"
#include "app/figure/theme.h"

class QPainter;

namespace segscope {

/// The size, in the painter's units, that `paintPage` fills.
[[nodiscard]] QSize pageSize(const Figure& figure);

/// Where pane `index` goes on the page.
[[nodiscard]] QRect paneArea(const Figure& figure, std::size_t index);

/// A figure that stands alone: the verdict, the panes, and what was binned on what.
void paintPage(QPainter& painter, const Figure& figure, const Theme& theme);

} // namespace segscope
