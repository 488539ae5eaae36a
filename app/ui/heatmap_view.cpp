#include "app/ui/heatmap_view.h"

#include "app/ui/widget_theme.h"

#include <QMouseEvent>

#include <utility>

namespace segscope {

namespace {

Range shifted(const Range& range, QPointF by) {
    return {.x = {.lo = range.x.lo + by.x(), .hi = range.x.hi + by.x()},
            .y = {.lo = range.y.lo + by.y(), .hi = range.y.hi + by.y()}};
}

Range zoomed(const Range& range, QPointF about, double factor) {
    const auto along = [&](Interval interval, double fixed) {
        return Interval{.lo = fixed + (interval.lo - fixed) / factor,
                        .hi = fixed + (interval.hi - fixed) / factor};
    };
    return {.x = along(range.x, about.x()), .y = along(range.y, about.y())};
}

QPointF sizeOf(const Range& range) {
    return {range.x.hi - range.x.lo, range.y.hi - range.y.lo};
}

/// Without the digits that are far below a pixel, which would only clutter the range's fields and the
/// command.
Interval tidied(Interval interval) {
    const int digits =
        5 + static_cast<int>(std::log10(std::max(std::abs(interval.lo), std::abs(interval.hi)) /
                                        (interval.hi - interval.lo)) +
                             1);
    return {.lo = QString::number(interval.lo, 'g', digits).toDouble(),
            .hi = QString::number(interval.hi, 'g', digits).toDouble()};
}

} // namespace

HeatmapView::HeatmapView() {
    setAccessibleName(tr("Heatmaps"));
    setMinimumSize(600, 230);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::WheelFocus);
    setMouseTracking(true);
}

void HeatmapView::setFigure(std::optional<Figure> figure) {
    figure_ = std::move(figure);
    describe();
}

void HeatmapView::setPanes(Panes panes) {
    panes_ = panes;
    describe();
}

void HeatmapView::setFlipped(bool flipped) {
    flipped_ = flipped;
    describe();
}

void HeatmapView::describe() {
    QStringList headings;
    for (const Pane* pane : shown()) {
        headings.append(tr("%1: %2 %3").arg(pane->title, pane->number, pane->caption));
    }
    setAccessibleDescription(headings.join(u'\n'));
    update();
}

void HeatmapView::setViewport(const std::optional<Range>& viewport) {
    viewport_ = viewport;
    update();
}

std::vector<const Pane*> HeatmapView::shown() const {
    std::vector<const Pane*> panes;
    if (figure_) {
        for (const Pane& pane : figure_->panesFor(panes_)) {
            const Pane* other = figure_->pane(pane.kind == Panes::Cpu ? Panes::Gpu : Panes::Cpu);
            panes.push_back(flipped_ && pane.kind != Panes::Difference && other != nullptr ? other : &pane);
        }
    }
    return panes;
}

Range HeatmapView::window() const {
    return viewport_.value_or(figure_ ? figure_->grid().range : Range{});
}

std::optional<std::size_t> HeatmapView::binAt(const std::optional<QPointF>& point) const {
    return figure_ && point ? figure_->grid().binAt(*point) : std::nullopt;
}

Scene HeatmapView::scene(const Theme& theme) const {
    Scene scene{.axes = figure_ ? figure_->axes : PaneAxes{},
                .window = window(),
                .theme = theme,
                .fills = figure_ && figure_->pane(panes_) != nullptr,
                .pixelsPerUnit = devicePixelRatioF(),
                .crosshair = hover_};
    if (drag_ && drag_->box && drag_->far) {
        scene.outline = drag_->covered;
    } else if (const auto bin = pinned(); bin && figure_) {
        scene.outline = figure_->grid().boxOf(*bin);
    }
    return scene;
}

Plot HeatmapView::plot(std::size_t index) const {
    return plotOf(paneArea(rect(), index, shown().size()), scene(Theme::light()));
}

std::optional<Plot> HeatmapView::plotAt(QPointF pixel) const {
    for (std::size_t i = 0; i < shown().size(); ++i) {
        if (const Plot each = plot(i); QRectF(each.box).contains(pixel)) {
            return each;
        }
    }
    return std::nullopt;
}

void HeatmapView::moveTo(const Range& viewport) {
    if (!figure_) {
        return;
    }
    for (const Interval& interval : {viewport.x, viewport.y}) {
        const double reach = std::max(std::abs(interval.lo), std::abs(interval.hi));
        if (std::isnan(reach) || reach > 1e300 ||
            interval.hi - interval.lo <= std::max(reach * 1e-11, 1e-290)) {
            return;
        }
    }
    setViewport(Range{.x = tidied(viewport.x),
                      .y = figure_->axes.heights ? figure_->grid().range.y : tidied(viewport.y)});
    Q_EMIT moved();
}

void HeatmapView::zoom(double factor) {
    moveTo(zoomed(window(), pin_.value_or(centreOf(window())), factor));
}

void HeatmapView::pin(const std::optional<QPointF>& point) {
    pin_ = point;
    hover_.reset(); // the readout follows the pin until the pointer moves
    if (const Range now = window();
        point && !QRectF(QPointF(now.x.lo, now.y.lo), QPointF(now.x.hi, now.y.hi)).contains(*point)) {
        moveTo(shifted(now, *point - centreOf(now)));
    }
    update();
    Q_EMIT pinChanged();
    Q_EMIT pointedChanged();
}

void HeatmapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme theme = themeOf(*this);
    const std::vector<const Pane*> panes = shown();
    for (std::size_t i = 0; i < panes.size(); ++i) {
        paintPane(painter, paneArea(rect(), i, panes.size()), *panes[i], scene(theme));
    }
}

void HeatmapView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::RightButton) {
        return;
    }
    if (const auto under = plotAt(event->position())) {
        drag_ = {.plot = *under,
                 .start = event->position(),
                 .box = event->modifiers().testFlag(Qt::ShiftModifier)};
    }
    const std::vector<const Pane*> panes = shown();
    for (std::size_t i = 0; i < panes.size(); ++i) {
        if (paneArea(rect(), i, panes.size()).contains(event->pos()) &&
            event->pos().y() < plot(i).box.top()) {
            Q_EMIT chosen(panes.size() == 1 ? Panes::All : panes[i]->kind);
            return;
        }
    }
}

void HeatmapView::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) {
        drag_->far = drag_->far || (event->position() - drag_->start).manhattanLength() > 3;
        const QPointF from = drag_->plot.toPoint(drag_->start);
        const QPointF to = drag_->plot.toPoint(event->position());
        drag_->covered = {.x = {.lo = std::min(from.x(), to.x()), .hi = std::max(from.x(), to.x())},
                          .y = {.lo = std::min(from.y(), to.y()), .hi = std::max(from.y(), to.y())}};
        if (drag_->far && !drag_->box) {
            moveTo(shifted(drag_->plot.range, from - to));
        }
    }
    const auto under = plotAt(event->position());
    hover_ = under ? std::optional(under->toPoint(event->position())) : std::nullopt;
    setCursor(under ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
    Q_EMIT pointedChanged();
}

void HeatmapView::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (drag && !drag->far) {
        const QPointF point = drag->plot.toPoint(event->position());
        pin(binAt(point) == pinned() ? std::nullopt : std::optional(point));
    } else if (drag && drag->box) {
        moveTo(drag->covered);
    }
    update();
}

void HeatmapView::wheelEvent(QWheelEvent* event) {
    if (const auto under = plotAt(event->position()); under && !drag_) {
        moveTo(
            zoomed(window(), under->toPoint(event->position()), std::exp2(event->angleDelta().y() / 360.0)));
    }
}

void HeatmapView::leaveEvent(QEvent* /*event*/) {
    hover_.reset();
    update();
    Q_EMIT pointedChanged();
}

void HeatmapView::keyPressEvent(QKeyEvent* event) {
    const auto pressed = [&](Qt::Key key) { return event->key() == key ? 1 : 0; };
    const QPoint step(pressed(Qt::Key_Right) - pressed(Qt::Key_Left),
                      pressed(Qt::Key_Up) - pressed(Qt::Key_Down));
    if (step.isNull() || !figure_) {
        QWidget::keyPressEvent(event);
        return;
    }
    const auto bin = event->modifiers().testFlag(Qt::ShiftModifier) ? std::nullopt : pinned();
    const Range box = bin ? figure_->grid().boxOf(*bin) : window();
    const QPointF by(step.x() * sizeOf(box).x(), step.y() * sizeOf(box).y());
    hover_.reset();
    if (!bin) {
        moveTo(shifted(box, by / 8));
    } else if (binAt(centreOf(box) + by)) {
        pin(centreOf(box) + by);
    }
}

} // namespace segscope
