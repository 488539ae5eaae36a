#include "app/ui/widget_theme.h"

#include <QApplication>

namespace segscope {

bool isDark(const QWidget& widget) {
    return widget.palette().color(QPalette::Active, QPalette::Base).lightness() < 128;
}

Theme themeOf(const QWidget& widget) {
    Theme theme = isDark(widget) ? Theme::dark() : Theme::light();
    theme.background = widget.palette().color(QPalette::Active, QPalette::Base);
    return theme;
}

void setTextColour(QWidget& widget, const QColor& colour) {
    QPalette palette;
    palette.setColor(widget.foregroundRole(), colour);
    widget.setPalette(palette);
}

void setDarkPalette(bool dark) {
    const Theme theme = dark ? Theme::dark() : Theme::light();
    QPalette palette(dark ? QColor(0x3a3e44) : QColor(0xefefef), dark ? QColor(0x2b2e33) : QColor(0xefefef));
    for (const QPalette::ColorRole role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.neutral.darker(dark ? 80 : 125));
    }
    palette.setColor(QPalette::Base, theme.background);
    palette.setColor(QPalette::AlternateBase, theme.empty);
    palette.setColor(QPalette::PlaceholderText, theme.faint);
    palette.setColor(QPalette::Highlight, QColor(0x308cc6));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setPalette(palette);
}

} // namespace segscope
