#pragma once

#include "app/figure/theme.h"

#include <QWidget>

namespace segscope {

/// The figure theme that suits the widget's palette, on the palette's own background.
[[nodiscard]] inline Theme themeOf(const QWidget& widget) {
    const QColor base = widget.palette().color(QPalette::Base);
    Theme theme = base.lightness() < 128 ? Theme::dark() : Theme::light();
    theme.background = base;
    return theme;
}

inline void setTextColour(QWidget& widget, const QColor& colour) {
    QPalette palette;
    palette.setColor(widget.foregroundRole(), colour);
    widget.setPalette(palette);
}

} // namespace segscope
