#include "app/ui/heatmap_view.h"

#include "app/figure/pane_painter.h"
#include "app/ui/widget_theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace segscope {

HeatmapView::HeatmapView() {
    setAccessibleName(tr("Heatmaps"));
    setMinimumSize(600, 170);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::WheelFocus);
    setMouseTracking(true);
}

void HeatmapView::setFigure(std::optional<Figure> figure) {
    figure_ = std::move(figure);
    describe();
}

void HeatmapView::setView(const View& view) {
    View own = view;
    own.window = view_.window;
    own.selection = view_.selection;
    view_ = std::move(own);
    describe();
}

void HeatmapView::setFlipped(bool flipped) {
    flipped_ = flipped;
    describe();
}

void HeatmapView::setSelection(const std::optional<Selection>& selection,
                               std::optional<SelectedBins> selected) {
    view_.selection = selection;
    selected_ = std::move(selected);
    update();
}

void HeatmapView::describe() {
    std::vector<const Pane*> panes = shown();
    if (const Pane* gpu =
            showsOnePlot() && figure_ ? figure_->pane(flipped_ ? Panes::Cpu : Panes::Gpu) : nullptr) {
        panes.push_back(gpu);
    }
    QStringList headings;
    for (const Pane* pane : panes) {
        headings.append(tr("%1: %2 %3").arg(pane->title, pane->number, pane->caption));
    }
    setAccessibleDescription(headings.join(u'\n'));
    update();
}

void HeatmapView::setViewport(const std::optional<Range>& viewport) {
    view_.window = viewport;
    update();
}

std::vector<const Pane*> HeatmapView::shown() const {
    std::vector<const Pane*> panes;
    if (figure_) {
        for (const Pane& pane : figure_->panesFor(view_.panes)) {
            const Pane* other = figure_->pane(pane.kind == Panes::Cpu ? Panes::Gpu : Panes::Cpu);
            panes.push_back(flipped_ && pane.kind != Panes::Difference && other != nullptr ? other : &pane);
        }
    }
    return panes;
}

std::optional<std::size_t> HeatmapView::binAt(const std::optional<QPointF>& point) const {
    return figure_ && point ? figure_->grid().binAt(*point) : std::nullopt;
}

Scene HeatmapView::scene(const Theme& theme) const {
    if (!figure_) {
        return {.axes = {}, .window = {}, .theme = theme};
    }
    Scene scene = sceneOf(*figure_, view_, theme);
    scene.fills = !scene.totals.empty();
    scene.pixelsPerUnit = devicePixelRatioF();
    scene.selected = selected_ ? &*selected_ : nullptr;
    scene.crosshair = drag_ && drag_->selects() ? std::nullopt : hover_;
    if (drag_ && drag_->kind() == Drag::Kind::Zoom && !drag_->isClick()) {
        scene.outline = drag_->covered();
    } else if (const auto bin = pinned()) {
        scene.outline = figure_->grid().boxOf(*bin);
    }
    return scene;
}

QRect HeatmapView::areaOf(std::size_t index) const {
    return paneArea(rect().adjusted(3, 2, -3, -2), index, shown().size()); // within the focus ring
}

PaneLayout HeatmapView::paneLayout(std::size_t index) const {
    return layoutOf(areaOf(index), *shown().at(index), scene(Theme::light()));
}

std::optional<Plot> HeatmapView::plotAt(QPointF pixel) const {
    for (std::size_t i = 0; i < shown().size(); ++i) {
        if (areaOf(i).contains(pixel.toPoint())) {
            const Plot each = plot(i);
            return QRectF(each.box).contains(pixel) ? std::optional(each) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<Drag> HeatmapView::dragFrom(QPointF pixel, Qt::KeyboardModifiers keys) const {
    using Kind = Drag::Kind;
    for (std::size_t i = 0; i < shown().size(); ++i) {
        const PaneLayout parts = areaOf(i).contains(pixel.toPoint()) ? paneLayout(i) : PaneLayout();
        for (std::size_t axis = 0; const QRect& marginal : parts.marginals) {
            if (!marginal.isEmpty() && marginal.adjusted(-4, -4, 4, 4).contains(pixel.toPoint())) {
                return Drag(axis == 0 ? Kind::BrushX : Kind::BrushY, parts.plot, pixel);
            }
            ++axis;
        }
        if (!parts.frame.contains(pixel.toPoint())) {
            continue;
        }
        Kind kind = std::array{Kind::Pan, Kind::Box, Kind::Lasso}[static_cast<std::size_t>(tool_)];
        if (keys.testFlag(Qt::ControlModifier)) {
            kind = keys.testFlag(Qt::ShiftModifier) ? Kind::Lasso : Kind::Box;
        } else if (keys.testFlag(Qt::ShiftModifier)) {
            kind = Kind::Zoom;
        }
        // Bars have no y to enclose.
        return Drag(kind >= Kind::Box && figure_ && figure_->axes.heights ? Kind::BrushX : kind, parts.plot,
                    pixel);
    }
    return std::nullopt;
}

void HeatmapView::moveTo(const Range& viewport) {
    if (!figure_) {
        return;
    }
    Range tidy = viewport;
    for (std::size_t axis = 0; Interval* side : {&tidy.x, &tidy.y}) {
        const double reach = std::max(std::abs(side->lo), std::abs(side->hi));
        const bool log = figure_->axes.rulers[axis++].marks == Marks::Logarithms;
        if (std::isnan(reach) || reach > 1e300 || side->hi - side->lo <= std::max(reach * 1e-11, 1e-290) ||
            (log && side->lo < 1e-290)) {
            return;
        }
        const double precision = (side->hi - side->lo) * 1e-5;
        *side = {.lo = tidied(side->lo, log ? std::min(precision, side->lo * 1e-4) : precision),
                 .hi = tidied(side->hi, precision)};
    }
    tidy.y = figure_->axes.heights ? figure_->grid().range.y : tidy.y;
    setViewport(tidy);
    Q_EMIT moved();
}

void HeatmapView::zoomAbout(const Plot& plot, QPointF pixel, double factor) {
    const QRectF box(plot.box);
    moveTo(plot.toRange({pixel + (box.topLeft() - pixel) / factor, box.size() / factor}));
}

void HeatmapView::zoom(double factor) {
    if (figure_) {
        const Plot first = plot(0);
        zoomAbout(first, pin_ ? first.toPixel(*pin_) : QRectF(first.box).center(), factor);
    }
}

void HeatmapView::pin(const std::optional<QPointF>& point) {
    pin_ = point;
    hover_.reset(); // the readout follows the pin until the pointer moves
    if (const Plot first = point && figure_ ? plot(0) : Plot();
        point && figure_ && !QRectF(first.box).contains(first.toPixel(*point))) {
        // It may lie too far out for pixels to tell.
        const auto about = [&](std::size_t axis, double middle, Interval side) {
            const double place = first.rulers[axis].fractionOf(middle, side);
            const auto [lo, hi] = std::minmax({first.rulers[axis].valueAt(place - 0.5, side),
                                               first.rulers[axis].valueAt(place + 0.5, side)});
            return Interval{.lo = lo, .hi = hi};
        };
        moveTo({.x = about(0, point->x(), first.range.x), .y = about(1, point->y(), first.range.y)});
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
        paintPane(painter, areaOf(i), *panes[i], scene(theme));
    }
    if (hasFocus() && ringed_) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(palette().highlight(), 2));
        painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 4, 4);
    }
}

void HeatmapView::focusInEvent(QFocusEvent* event) {
    if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason) {
        ringed_ = event->reason() != Qt::MouseFocusReason && event->reason() != Qt::OtherFocusReason;
    }
    QWidget::focusInEvent(event);
}

void HeatmapView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::RightButton) {
        return;
    }
    ringed_ = false;
    drag_ = dragFrom(event->position(), event->modifiers());
    if (drag_) {
        Q_EMIT held(true);
        return;
    }
    const std::vector<const Pane*> panes = shown();
    for (std::size_t i = 0; i < panes.size() && !showsOnePlot(); ++i) {
        if (areaOf(i).contains(event->pos()) && event->pos().y() < plot(i).box.top()) {
            Q_EMIT chosen(panes.size() == 1 ? Panes::All : panes[i]->kind);
            return;
        }
    }
}

void HeatmapView::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) {
        drag_->moveTo(event->position());
        if (!drag_->isClick() && drag_->kind() == Drag::Kind::Pan) {
            moveTo(drag_->panned());
        } else if (!drag_->isClick() && drag_->selects()) {
            Q_EMIT brushed(drag_->selection(), false);
        }
    }
    const auto under = plotAt(event->position());
    hover_ = under ? std::optional(under->toPoint(event->position())) : std::nullopt;
    if (const std::optional<Drag> next = under || drag_ ? std::nullopt : dragFrom(event->position(), {});
        next && next->kind() >= Drag::Kind::BrushX) {
        setCursor(next->kind() == Drag::Kind::BrushX ? Qt::SizeHorCursor : Qt::SizeVerCursor);
    } else {
        setCursor(under ? Qt::CrossCursor : Qt::ArrowCursor);
    }
    update();
    Q_EMIT pointedChanged();
}

void HeatmapView::mouseReleaseEvent(QMouseEvent* event) {
    std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (!drag) {
        return;
    }
    drag->moveTo(event->position());
    if (drag->selects()) {
        Q_EMIT brushed(drag->isClick() ? std::nullopt : drag->selection(), true);
    } else if (drag->isClick()) {
        pin(binAt(drag->point()) == pinned() ? std::nullopt : std::optional(drag->point()));
    } else if (drag->kind() == Drag::Kind::Zoom) {
        moveTo(drag->covered());
    }
    Q_EMIT held(false);
    update();
}

void HeatmapView::wheelEvent(QWheelEvent* event) {
    if (const auto under = plotAt(event->position()); under && !drag_) {
        zoomAbout(*under, event->position(), std::exp2(event->angleDelta().y() / 360.0));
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
    hover_.reset();
    const Plot first = plot(0);
    const auto bin = event->modifiers().testFlag(Qt::ShiftModifier) ? std::nullopt : pinned();
    if (!bin) {
        moveTo(first.toRange(QRectF(first.box).translated(step.x() * first.box.width() / 8.0,
                                                          -step.y() * first.box.height() / 8.0)));
        return;
    }
    const ValueGrid& grid = figure_->grid();
    const auto beside = [&](std::size_t axis, std::size_t index, int by) {
        return grid.valueAtPlace(axis,
                                 static_cast<double>(index) + 0.5 + (first.rulers[axis].flipped ? -by : by));
    };
    if (const QPointF next(beside(0, *bin / grid.shape.ny(), step.x()),
                           beside(1, *bin % grid.shape.ny(), step.y()));
        binAt(next)) {
        pin(next);
    }
}

} // namespace segscope
