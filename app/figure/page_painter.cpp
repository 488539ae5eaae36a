#include "app/figure/page_painter.h"

#include "app/figure/chart_painter.h"
#include "app/figure/pane_painter.h"

#include <format>

namespace segscope {

namespace {

constexpr int margin = 24;
constexpr int footnoteLine = 18;

} // namespace

Page::Page(const Figure& figure, const View& view)
    : figure_(figure),
      view_(view),
      theme_(view.shade == Shade::Dark ? Theme::dark() : Theme::light()),
      panes_(figure.panesFor(view.panes)) {
    QSize body = panes_.size() == 1 ? QSize(700, 740) : QSize(450 * static_cast<int>(panes_.size()), 500);
    body = view.panes == Panes::Plots || figure.isLone(view.panes) ? QSize(900, 640) : body;
    std::optional<QSize> given;
    if (view.size) {
        const int whole = std::max(std::min(view.size->width() / 1200, view.size->height() / 640), 1);
        pixelsPerUnit_ = whole;
        given = QSize(view.size->width() / whole, view.size->height() / whole);
    } else if (view.printSize || view.dpi) {
        pixelsPerUnit_ = view.dpi.value_or(300) / Page::unitsPerInch();
        given = view.printSize ? std::optional((view.printSize->inches() * Page::unitsPerInch()).toSize())
                               : std::nullopt;
    }
    body.setWidth(given ? given->width() - 2 * margin : body.width());

    addHeader();
    int top = margin;
    for (Paragraph& paragraph : header_) {
        top += paragraph.font.bold() && top > margin ? 6 : 0;
        paragraph.box = QRect(margin, top, body.width(), 0);
        paragraph.box.setHeight(QFontMetrics(paragraph.font)
                                    .boundingRect(paragraph.box, Qt::TextWordWrap, paragraph.text)
                                    .height() +
                                6);
        top += paragraph.box.height();
    }

    const int foot = static_cast<int>(figure.footnotes.size() + 1) * footnoteLine + margin / 2;
    body_ = QRect(QPoint(margin, top + footnoteLine), body);
    size_ = given.value_or(QSize(body.width() + 2 * margin, body_.bottom() + foot));
    body_.setBottom(size_.height() - foot);
    if (const int needed = size_.height() - body_.height() + 170; needed > size_.height()) {
        throw InputError(std::format(
            PARAMETER("size") " leaves no room for the heatmaps below the text; {}",
            view.printSize ? "make it larger, or use " PARAMETER("style paper")
                           : std::format("it needs a height of {:.0f}", needed * pixelsPerUnit_)));
    }
}

void Page::addHeader() {
    const QString title = view_.title.isEmpty() && figure_.isLone(view_.panes) ? figure_.name : view_.title;
    if (!title.isEmpty()) {
        header_.push_back({.text = title, .font = figureFont(22, QFont::Bold), .colour = theme_.text});
    }
    header_.push_back({.text = figure_.headline,
                       .font = figureFont(title.isEmpty() ? 22 : 15, QFont::Bold),
                       .colour = figure_.colourOfVerdict(theme_)});
    header_.push_back({.text = figure_.evidence, .font = figureFont(13), .colour = theme_.text});
    if (!figure_.causes.isEmpty()) {
        header_.push_back(
            {.text = figure_.causes, .font = figureFont(15, QFont::Bold), .colour = theme_.text});
        header_.push_back({.text = figure_.diagnosis, .font = figureFont(13), .colour = theme_.text});
    }
}

QSize Page::pixels() const {
    return view_.size.value_or(
        ((view_.printSize ? view_.printSize->inches() * unitsPerInch() : QSizeF(size_)) * pixelsPerUnit_)
            .toSize());
}

Scene Page::scene(double pixelsPerUnit) const {
    Scene scene = sceneOf(figure_, view_, theme_);
    scene.fills = scene.fills || ((view_.size || view_.printSize) && panes_.size() == 1);
    scene.pixelsPerUnit = pixelsPerUnit;
    return scene;
}

Plot Page::plot(std::size_t pane) const {
    return layoutOf(paneArea(body_, pane, panes_.size()), panes_[pane], scene(1)).plot;
}

void Page::paint(QPainter& painter, double pixelsPerUnit) const {
    painter.fillRect(QRect({}, size_ + QSize(2, 2)), theme_.background);
    for (const Paragraph& paragraph : header_) {
        painter.setFont(paragraph.font);
        painter.setPen(paragraph.colour);
        painter.drawText(paragraph.box, Qt::TextWordWrap | Qt::TextDontClip, paragraph.text);
    }
    if (view_.panes == Panes::Plots) {
        paintCharts(painter, body_, figure_.charts, theme_);
    } else {
        for (std::size_t i = 0; i < panes_.size(); ++i) {
            paintPane(painter, paneArea(body_, i, panes_.size()), panes_[i], scene(pixelsPerUnit));
        }
    }
    const PlotPainter lettering(painter, body_, theme_);
    for (int top = body_.bottom() + footnoteLine; const QString& footnote : figure_.footnotes) {
        lettering.write(QRect(margin, top, body_.width(), footnoteLine), Qt::AlignLeft, footnote,
                        theme_.faint);
        top += footnoteLine;
    }
}

} // namespace segscope
