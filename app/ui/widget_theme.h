#pragma once

#include "app/figure/theme.h"

#include <QWidget>

namespace segscope {

[[nodiscard]] bool isDark(const QWidget& widget);

/// The figure theme that suits the widget's palette, on the palette's own background.
[[nodiscard]] Theme themeOf(const QWidget& widget);

void setTextColour(QWidget& widget, const QColor& colour);

/// For the whole application.
void setDarkPalette(bool dark);

} // namespace segscope
