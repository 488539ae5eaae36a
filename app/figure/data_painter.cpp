#include "app/figure/data_painter.h"

#include <QPainter>
#include <QPainterPath>
#include <cmath>
#include <numeric>

namespace segscope {
namespace {

/// Calls `use(first, end, value)` for each run of equal values.
template <class T>
void forEachRun(const std::vector<T>& values, const auto& use) {
    for (auto start = values.begin(); start != values.end();) {
        const auto end = std::find_if(start, values.end(), [&](const T& value) { return value != *start; });
        use(static_cast<int>(start - values.begin()), static_cast<int>(end - values.begin()), *start);
        start = end;
    }
}

/// Each is at least a pixel wide and high, so that a lone row is never lost.
void paintBars(QPainter& painter, const Pane& pane, const Plot& outer, const Scene& scene) {
    const ValueGrid& grid = pane.bitmap->grid();
    const QRect& box = outer.box;
    const int rule = scene.lettering.rule;
    painter.fillRect(box, scene.theme.empty);
    const Plot plot{
        .box = box, .range = {.x = scene.window.x, .y = pane.heights}, .rulers = {outer.rulers[0]}};
    std::vector<Interval> columns(static_cast<std::size_t>(box.width()), {.lo = 0, .hi = 0});
    for (std::size_t id = 0; id < grid.values.size(); ++id) {
        const QRectF place = plot.toPixels(grid.boxOf(id)).translated(-box.left(), 0);
        const int first = qRound(place.left());
        const int end = std::max(qRound(place.right()) - (place.width() >= 6 * rule ? rule : 0), first + 1);
        for (int x = std::max(first, 0); x < std::min(end, box.width()) && !std::isnan(grid.values[id]);
             ++x) {
            widen(columns[static_cast<std::size_t>(x)],
                  std::clamp(grid.values[id], pane.heights.lo, pane.heights.hi));
        }
    }
    // One shape, since a viewer of drawings would show the seams between many.
    QPainterPath bars;
    forEachRun(columns, [&](int first, int end, Interval column) {
        const int top = static_cast<int>(plot.toPixel({scene.window.x.lo, column.hi}).y());
        if (column.lo != column.hi) {
            bars.addRect(box.left() + first, top, end - first,
                         std::max(qRound(plot.toPixel({scene.window.x.lo, column.lo}).y()) - top, 1));
        }
    });
    painter.fillPath(bars, pane.tone == Verdict::Mismatch ? scene.theme.bad : scene.theme.accent);
}

void paintValuesInCells(QPainter& painter, const Bitmap& bitmap, const Plot& plot, const Scene& scene) {
    const ValueGrid& grid = bitmap.grid();
    const auto inSight = [&](std::size_t axis, Interval side) {
        return spansOf(grid, axis, side, plot.rulers[axis], 1).front();
    };
    const BinSpan columns = inSight(0, scene.window.x);
    const BinSpan rows = inSight(1, scene.window.y);
    const std::optional<ColourScale>& scale = bitmap.scale();
    if (!scale || scene.arrangement == Arrangement::Paper ||
        std::cmp_greater((columns.end - columns.first) * 30, plot.box.width()) ||
        std::cmp_greater((rows.end - rows.first) * 16, plot.box.height())) {
        return;
    }
    const PlotPainter lettering(painter, plot.box, scene.theme, {.size = 11});
    std::vector<std::tuple<QRect, QString, QRgb>> labels;
    for (std::size_t x = columns.first; x < columns.end; ++x) {
        for (std::size_t id = x * grid.shape.ny() + rows.first; id < x * grid.shape.ny() + rows.end; ++id) {
            if (!std::isfinite(grid.values[id])) {
                continue;
            }
            const QRect place = plot.toPixels(grid.boxOf(id)).toRect();
            const QString label = scale->label(grid.values[id]);
            const int width = painter.fontMetrics().horizontalAdvance(label) + 3;
            // All or none, or the small values would seem to be the ones that matter.
            if (place.width() < width || place.height() < 14) {
                return;
            }
            if (const QRect seen = place & plot.box; seen.width() >= width && seen.height() >= 14) {
                labels.emplace_back(seen, label, bitmap.colourOf(id, scene.theme));
            }
        }
    }
    for (const auto& [place, label, colour] : labels) {
        lettering.write(place, Qt::AlignCenter, label, inkOn(colour));
    }
}

QPolygonF pixelsOf(const Plot& plot, QPolygonF points) {
    std::ranges::transform(points, points.begin(), [&](QPointF point) { return plot.toPixel(point); });
    return points;
}

void paintContours(QPainter& painter, const Pane& pane, const Plot& plot, const Scene& scene) {
    const std::optional<ColourScale>& scale = pane.bitmap->scale();
    if (pane.contours.empty() || !scale) {
        return;
    }
    painter.save();
    painter.setClipRect(plot.box);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Contour& contour : pane.contours) {
        const QColor ink = inkOn(scale->colourAt(scale->position(contour.level), scene.theme));
        painter.setPen(QPen(ink, scene.lettering.rule * (scene.arrangement == Arrangement::Paper ? 0.7 : 1),
                            Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const QPolygonF& line : contour.lines) {
            painter.drawPolyline(pixelsOf(plot, line));
        }
    }
    painter.restore();
}

/// For each pixel along an axis, from the left or from the top: the mean of the totals that it shows.
std::vector<double> heightsAlong(const ValueGrid& grid, std::size_t axis, const Plot& plot,
                                 const std::vector<double>& totals) {
    std::vector<double> heights;
    for (const BinSpan& bins : spansOf(grid, axis, axis == 0 ? plot.range.x : plot.range.y, plot.rulers[axis],
                                       axis == 0 ? plot.box.width() : plot.box.height())) {
        const std::span own = bins.end <= totals.size()
                                  ? std::span(totals).subspan(bins.first, bins.end - bins.first)
                                  : std::span<const double>();
        heights.push_back(
            own.empty() ? 0 : std::reduce(own.begin(), own.end()) / static_cast<double>(own.size()));
    }
    if (plot.rulers[axis].flipped == (axis == 0)) {
        std::ranges::reverse(heights);
    }
    return heights;
}

QPainterPath outlineOf(const Selection& selection, const Plot& plot) {
    const auto side = [&](std::size_t axis, Interval asked) {
        return plot.rulers[axis].marks == Marks::WholeNumbers ? wholeBinsOf(asked) : asked;
    };
    QPainterPath path;
    if (const auto* box = std::get_if<Range>(&selection)) {
        path.addRect(plot.toPixels({.x = side(0, box->x), .y = side(1, box->y)}) &
                     QRectF(plot.box).adjusted(-9, -9, 9, 9));
        return path;
    }
    QPolygonF corners;
    for (const auto& [x, y] : std::get<Polygon>(selection).corners) {
        corners.append({x, y});
    }
    path.addPolygon(pixelsOf(plot, corners));
    path.closeSubpath();
    return path;
}

} // namespace

QColor inkOn(QRgb colour) {
    return qGray(colour) < 135 ? Qt::white : Qt::black;
}

void paintBins(QPainter& painter, const Pane& pane, const Plot& plot, const Scene& scene) {
    if (scene.axes.heights) {
        paintBars(painter, pane, plot, scene);
        return;
    }
    const Sight sight{.window = scene.window,
                      .rulers = plot.rulers,
                      .enlargesLoneBins = scene.arrangement != Arrangement::Paper};
    painter.drawImage(
        plot.box,
        pane.bitmap->render(sight, (plot.box.size() * scene.pixelsPerUnit).expandedTo({1, 1}), scene.theme));
    paintContours(painter, pane, plot, scene);
    paintValuesInCells(painter, *pane.bitmap, plot, scene);
}

void paintMarginals(QPainter& painter, const ValueGrid& grid, const PaneLayout& layout, const Scene& scene) {
    for (std::size_t axis = 0; axis < 2 && !layout.marginals[axis].isEmpty(); ++axis) {
        const QRect& box = layout.marginals[axis];
        const std::vector<double> all = heightsAlong(grid, axis, layout.plot, (*scene.marginals)[axis]);
        const double scale =
            (axis == 0 ? box.height() : box.width()) / std::max(std::ranges::max(all), 1e-300);
        const auto paint = [&](const std::vector<double>& heights, const QColor& colour) {
            forEachRun(heights, [&](int first, int end, double height) {
                const int length = static_cast<int>(std::ceil(height * scale - 1e-6));
                painter.fillRect(
                    axis == 0 ? QRect(box.left() + first, box.bottom() + 1 - length, end - first, length)
                              : QRect(box.left(), box.top() + first, length, end - first),
                    colour);
            });
        };
        paint(all, scene.theme.neutral);
        if (scene.selected != nullptr) {
            paint(heightsAlong(grid, axis, layout.plot, scene.selected->marginals[axis]), scene.theme.accent);
        }
    }
}

void paintMarks(QPainter& painter, const Plot& plot, const Scene& scene) {
    const int rule = scene.lettering.rule;
    painter.save();
    painter.setClipRect(plot.box);
    if (scene.selection) {
        const QPainterPath outline = outlineOf(*scene.selection, plot);
        QPainterPath rest = outline;
        rest.addRect(QRectF(plot.box).adjusted(-1e4, -1e4, 1e4, 1e4));
        QColor veil = scene.theme.background;
        veil.setAlpha(scene.arrangement == Arrangement::Paper ? 0 : 120);
        painter.fillPath(rest, veil);
        painter.setRenderHint(QPainter::Antialiasing, std::holds_alternative<Polygon>(*scene.selection));
        painter.strokePath(outline, QPen(scene.theme.background, 3 * rule));
        painter.strokePath(outline, QPen(scene.theme.text, rule));
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
    // These are dark on light, so that they show on any colour.
    if (scene.crosshair) {
        const QPoint at = plot.toPixel(*scene.crosshair).toPoint();
        for (const QPen& pen :
             {QPen(QColor(255, 255, 255, 170)), QPen(QColor(0, 0, 0, 170), 1, Qt::DashLine)}) {
            painter.setPen(pen);
            painter.drawLine(plot.box.left(), at.y(), plot.box.right(), at.y());
            painter.drawLine(at.x(), plot.box.top(), at.x(), plot.box.bottom());
        }
    }
    if (scene.outline) {
        painter.setClipRect(plot.box.adjusted(-8, -8, 8, 8)); // a pin at the border reaches a little past it
        const QRectF place = plot.toPixels(*scene.outline);
        const double grow = std::max(1.0, 5 - std::min(place.width(), place.height()) / 2);
        for (const QPen& pen : {QPen(QColor(255, 255, 255, 190), 3), QPen(QColor(0, 0, 0, 220), 1)}) {
            painter.setPen(pen);
            painter.drawRect(place.adjusted(-grow, -grow, grow, grow));
        }
    }
    painter.restore();
}

} // namespace segscope
