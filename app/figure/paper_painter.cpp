#include "app/figure/paper_painter.h"

#include "app/figure/pane_painter.h"

#include <QPainter>

namespace segscope {
namespace {

/// Of two data sets, what a paper shows is how they differ.
const Pane& paneForPaper(const Figure& figure, Panes choice) {
    const Pane* chosen = figure.pane(choice);
    if (chosen != nullptr) {
        return *chosen;
    }
    return figure.compares ? figure.panes.back() : figure.panes.front();
}

Lettering letteringOf(double points) {
    const int size = qRound(10 * points);
    return {.size = size, .line = size * 13 / 10, .tick = size * 3 / 8, .rule = std::max(size * 3 / 40, 4)};
}

} // namespace

Paper::Paper(const Figure& figure, const View& view)
    : figure_(figure),
      view_(view),
      pane_(paneForPaper(figure, view.panes)),
      theme_(view.shade == Shade::Dark ? Theme::dark() : Theme::paper()),
      lettering_(letteringOf(view.fontSize.value_or(usualPoints))) {
    // By default, one column of a journal.
    QSizeF inches(3.5, 2.8);
    if (view.size || view.printSize) {
        inches = view.printSize ? view.printSize->inches()
                                : QSizeF(view.size.value_or(QSize())) / view.dpi.value_or(usualDpi);
    }
    size_ = (inches * unitsPerInch()).toSize();
    if (const std::optional<double> ratio = scene().ratio; ratio && !view.size && !view.printSize) {
        // As high as the plot's own shape needs, up to a page.
        size_.setHeight(9 * unitsPerInch());
        Scene filling = scene();
        filling.ratio.reset();
        const int spare = layoutOf(body(), pane_, filling).plot.box.height() - plot().box.height();
        size_.setHeight(std::max((size_.height() - spare + 9) / 10 * 10, unitsPerInch()));
    }
    Scene filling = scene();
    filling.ratio.reset();
    if (const QRect box = layoutOf(body(), pane_, filling).plot.box;
        std::min(box.width(), box.height()) < 2 * lettering_.size) {
        throw InputError("the text leaves no room for the plot; make " PARAMETER(
            "size") " larger, or " PARAMETER("font-size") " smaller");
    }
}

QSize Paper::pixels() const {
    const QSizeF inches = view_.printSize ? view_.printSize->inches() : QSizeF(size_) / unitsPerInch();
    return view_.size.value_or((inches * view_.dpi.value_or(usualDpi)).toSize());
}

Scene Paper::scene() const {
    Scene scene = sceneOf(figure_, view_, theme_);
    scene.arrangement = Arrangement::Paper;
    scene.lettering = lettering_;
    scene.fills = true;
    scene.marginals = nullptr;
    return scene;
}

Label Paper::title() const {
    const bool namesSets = view_.title.isEmpty() && figure_.compares && pane_.kind == Panes::Difference;
    return namesSets ? Label(figure_.contrast) : Label::typeset(view_.title);
}

QRect Paper::body() const {
    const int edge = lettering_.size / 8;
    return QRect({}, size_).adjusted(edge, edge + (title().plainText().isEmpty() ? 0 : lettering_.line),
                                     -edge, -edge);
}

Plot Paper::plot() const {
    return layoutOf(body(), pane_, scene()).plot;
}

void Paper::paint(QPainter& painter, double pixelsPerUnit) const {
    painter.fillRect(QRect({}, size_ + QSize(20, 20)), theme_.background);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    Scene own = scene();
    own.pixelsPerUnit = pixelsPerUnit;
    paintPane(painter, body(), pane_, own);

    const QRect frame = layoutOf(body(), pane_, own).frame;
    const int half = std::min(frame.center().x(), size_.width() - frame.center().x());
    const PlotPainter lettering(painter, QRect({}, size_), theme_, lettering_);
    lettering.write({frame.center().x() - half, frame.top() - lettering_.line - lettering_.size / 4, 2 * half,
                     lettering_.line},
                    Qt::AlignCenter, title(), theme_.text);
}

} // namespace segscope
