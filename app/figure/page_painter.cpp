#include "app/figure/page_painter.h"

#include "app/figure/pane_painter.h"

#include <QPainter>

namespace segscope {
namespace {

constexpr int margin = 24;
constexpr int headerHeight = 76;
constexpr int line = 18;

QSize paneSize(const Figure& figure) {
    return figure.panes.size() == 1 ? QSize(700, 810) : QSize(450, 560);
}

} // namespace

QSize pageSize(const Figure& figure) {
    const QSize pane = paneSize(figure);
    return {2 * margin + static_cast<int>(figure.panes.size()) * pane.width(),
            2 * margin + headerHeight + pane.height() + static_cast<int>(figure.footnotes.size() + 1) * line};
}

QRect paneArea(const Figure& figure, std::size_t index) {
    const QSize pane = paneSize(figure);
    return {QPoint(margin + static_cast<int>(index) * pane.width(), margin + headerHeight), pane};
}

void paintPage(QPainter& painter, const Figure& figure, const Theme& theme) {
    const QSize size = pageSize(figure);
    const int width = size.width() - 2 * margin;
    painter.fillRect(QRect({}, size), theme.background);

    painter.setFont(figureFont(22, QFont::Bold));
    painter.setPen(theme.of(figure.verdict));
    painter.drawText(QRect(margin, margin, width, 32), Qt::TextSingleLine, figure.headline);
    painter.setFont(figureFont(13));
    painter.setPen(theme.text);
    painter.drawText(QRect(margin, margin + 34, width, 2 * line), Qt::TextWordWrap, figure.evidence);

    for (std::size_t i = 0; i < figure.panes.size(); ++i) {
        paintPane(painter, paneArea(figure, i), figure.panes[i], theme);
    }

    painter.setFont(figureFont(12));
    painter.setPen(theme.faint);
    int top = paneArea(figure, 0).bottom() + line;
    for (const QString& footnote : figure.footnotes) {
        painter.drawText(QRect(margin, top, width, line), Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(footnote, Qt::ElideMiddle, width));
        top += line;
    }
}

} // namespace segscope
