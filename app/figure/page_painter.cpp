#include "app/figure/page_painter.h"

#include "app/figure/pane_painter.h"

#include <QPainter>

namespace segscope {
namespace {

constexpr int margin = 24;

constexpr int line = 18;

QSize paneSize(const Figure& figure) {
    return figure.panes.size() == 1 ? QSize(700, 810) : QSize(450, 560);
}

int textWidth(const Figure& figure) {
    return static_cast<int>(figure.panes.size()) * paneSize(figure).width();
}

struct Paragraph {
    QString text;
    QFont font;
    QRect box{};
};

/// The headline first.
std::vector<Paragraph> headerOf(const Figure& figure) {
    std::vector<Paragraph> paragraphs{{.text = figure.headline, .font = figureFont(22, QFont::Bold)},
                                      {.text = figure.evidence, .font = figureFont(13)}};
    if (!figure.causes.isEmpty()) {
        paragraphs.push_back({.text = figure.causes, .font = figureFont(15, QFont::Bold)});
        paragraphs.push_back({.text = figure.diagnosis, .font = figureFont(13)});
    }
    int top = margin;
    for (Paragraph& paragraph : paragraphs) {
        top += paragraph.font.bold() && top > margin ? 8 : 0;
        paragraph.box = QRect(margin, top, textWidth(figure), 0);
        paragraph.box.setHeight(QFontMetrics(paragraph.font)
                                    .boundingRect(paragraph.box, Qt::TextWordWrap, paragraph.text)
                                    .height() +
                                6);
        top += paragraph.box.height();
    }
    return paragraphs;
}

} // namespace

QSize pageSize(const Figure& figure) {
    return {2 * margin + textWidth(figure),
            paneArea(figure, 0).bottom() + static_cast<int>(figure.footnotes.size() + 1) * line + margin};
}

QRect paneArea(const Figure& figure, std::size_t index) {
    const QSize pane = paneSize(figure);
    return {
        QPoint(margin + static_cast<int>(index) * pane.width(), headerOf(figure).back().box.bottom() + line),
        pane};
}

void paintPage(QPainter& painter, const Figure& figure, const Theme& theme) {
    const int width = textWidth(figure);
    painter.fillRect(QRect({}, pageSize(figure)), theme.background);

    painter.setPen(theme.of(figure.verdict));
    for (const Paragraph& paragraph : headerOf(figure)) {
        painter.setFont(paragraph.font);
        painter.drawText(paragraph.box, Qt::TextWordWrap | Qt::TextDontClip, paragraph.text);
        painter.setPen(theme.text);
    }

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
