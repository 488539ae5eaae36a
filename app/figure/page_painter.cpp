#include "app/figure/page_painter.h"

#include "app/figure/chart_painter.h"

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
    const bool plots = view.panes == Panes::Plots;
    if (plots ? figure.charts.empty() : view.panes != Panes::All && figure.pane(view.panes) == nullptr) {
        throw InputError(std::format("this result has no pane '{}'",
                                     panesNames[static_cast<std::size_t>(view.panes)].name));
    }
    QSize body = panes_.size() == 1 ? QSize(700, 740) : QSize(450 * static_cast<int>(panes_.size()), 500);
    body = plots ? QSize(900, 600) : body;
    if (view.size) {
        pixelsPerUnit_ = std::max(std::min(view.size->width() / 1200, view.size->height() / 640), 1);
        body.setWidth(view.size->width() / pixelsPerUnit_ - 2 * margin);
    }

    if (!view.title.isEmpty()) {
        header_.push_back({.text = view.title, .font = figureFont(22, QFont::Bold), .colour = theme_.text});
    }
    header_.push_back({.text = figure.headline,
                       .font = figureFont(view.title.isEmpty() ? 22 : 15, QFont::Bold),
                       .colour = theme_.of(figure.verdict)});
    header_.push_back({.text = figure.evidence, .font = figureFont(13), .colour = theme_.text});
    if (!figure.causes.isEmpty()) {
        header_.push_back(
            {.text = figure.causes, .font = figureFont(15, QFont::Bold), .colour = theme_.text});
        header_.push_back({.text = figure.diagnosis, .font = figureFont(13), .colour = theme_.text});
    }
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
    size_ = view.size ? *view.size / pixelsPerUnit_ : QSize(body.width() + 2 * margin, body_.bottom() + foot);
    body_.setBottom(size_.height() - foot);
    if (body_.height() < 170 && !view.bare) {
        throw InputError(
            std::format("--size leaves no room for the heatmaps below the text; it needs a height of {}",
                        (size_.height() - body_.height() + 170) * pixelsPerUnit_));
    }
}

Scene Page::scene(double pixelsPerUnit) const {
    return {.axes = figure_.axes,
            .window = view_.window.value_or(figure_.grid().range),
            .theme = theme_,
            .fills = view_.size && panes_.size() == 1,
            .pixelsPerUnit = pixelsPerUnit};
}

Plot Page::plot(std::size_t pane) const {
    return plotOf(paneArea(body_, pane, panes_.size()), scene(1));
}

void Page::paint(QPainter& painter, double pixelsPerUnit) const {
    painter.fillRect(QRect({}, size_), theme_.background);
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

QImage Page::image() const {
    if (view_.bare) {
        return panes_.front().bitmap->render(theme_);
    }
    QImage image(view_.size.value_or(size_ * pixelsPerUnit_), QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    image.fill(theme_.background);
    QPainter painter(&image);
    painter.scale(pixelsPerUnit_, pixelsPerUnit_);
    paint(painter, pixelsPerUnit_);
    return image;
}

} // namespace segscope
