#include "app/figure/pane_painter.h"

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

constexpr int line = PlotPainter::line;
constexpr int tick = PlotPainter::tick;
constexpr int headingHeight = 50;
constexpr int axisHeight = tick + 2 * line + 4;
constexpr int barThickness = 9;
constexpr int barHeight = barThickness + tick + 2 * line;
constexpr int rightMargin = 16;

std::vector<Tick> ticksAtLeft(const Scene& scene, Interval heights, int pixels) {
    return scene.axes.heights ? ticksUp(heights, pixels)
                              : ticksUp(scene.window.y, pixels, scene.axes.marks[1]);
}

class PanePainter : PlotPainter {
public:
    PanePainter(QPainter& painter, const QRect& area, const Pane& pane, const Scene& scene)
        : PlotPainter(painter, area, scene.theme),
          painter_(painter),
          area_(area),
          plot_(plotOf(area, scene)),
          box_(plot_.box),
          pane_(pane),
          scene_(scene),
          theme_(scene.theme) {}

    void paint() {
        painter_.setOpacity(pane_.stale ? 0.55 : 1);
        heading();
        heatmap();
        painter_.setFont(figureFont(smallText));
        if (pane_.bitmap && pane_.bitmap->filled() != 0 && !scene_.axes.heights) {
            colourBar(*pane_.bitmap);
        }
        painter_.setOpacity(1);
        axes();
        marks();
    }

private:
    void heading() {
        const int top = box_.top() - headingHeight;
        const int width = area_.right() - box_.left();
        painter_.setFont(figureFont(13, QFont::DemiBold));
        write({box_.left(), top, width, 18}, Qt::AlignLeft | Qt::AlignVCenter, pane_.title, theme_.faint);

        const QFont captionFont = figureFont(13);
        const int room = width - QFontMetrics(captionFont).horizontalAdvance(pane_.caption) - 2 * tick;
        QFont large = figureFont(24, QFont::Bold);
        while (large.pixelSize() > 13 && QFontMetrics(large).horizontalAdvance(pane_.number) > room) {
            large.setPixelSize(large.pixelSize() - 1);
        }
        const QPoint baseline(box_.left(), top + 41);
        painter_.setFont(large);
        painter_.setPen(theme_.of(pane_.tone));
        painter_.drawText(baseline, pane_.number);
        painter_.setFont(captionFont);
        painter_.setPen(pane_.tone == Verdict::Unchecked ? theme_.faint : theme_.of(pane_.tone));
        painter_.drawText(baseline +
                              QPoint(QFontMetrics(large).horizontalAdvance(pane_.number) + 2 * tick, 0),
                          pane_.caption);
    }

    void heatmap() {
        if (pane_.bitmap && scene_.axes.heights) {
            bars(pane_.bitmap->grid());
        } else if (pane_.bitmap) {
            painter_.drawImage(
                box_, pane_.bitmap->render(scene_.window, box_.size() * scene_.pixelsPerUnit, theme_));
            valuesInCells(*pane_.bitmap);
        }
        painter_.setPen(theme_.rule);
        painter_.drawRect(QRectF(box_).adjusted(-0.5, -0.5, 0.5, 0.5));
        painter_.setFont(figureFont(14));
        if (!pane_.bitmap || pane_.bitmap->filled() == 0) {
            write(box_, Qt::AlignCenter, pane_.notice, theme_.faint);
        }
    }

    /// Each is at least a pixel wide and high, so that a lone row is never lost.
    void bars(const ValueGrid& grid) {
        painter_.fillRect(box_, theme_.empty);
        const Plot plot{.box = box_, .range = {.x = scene_.window.x, .y = pane_.heights}};
        std::vector<Interval> columns(static_cast<std::size_t>(box_.width()), {.lo = 0, .hi = 0});
        for (std::size_t id = 0; id < grid.values.size(); ++id) {
            const QRectF place = plot.toPixels(grid.boxOf(id)).translated(-box_.left(), 0);
            const int first = qRound(place.left());
            const int end = std::max(qRound(place.right()) - (place.width() >= 6 ? 1 : 0), first + 1);
            for (int x = std::max(first, 0); x < std::min(end, box_.width()) && !std::isnan(grid.values[id]);
                 ++x) {
                widen(columns[static_cast<std::size_t>(x)],
                      std::clamp(grid.values[id], pane_.heights.lo, pane_.heights.hi));
            }
        }
        for (auto start = columns.begin(); start != columns.end();) {
            const auto end =
                std::find_if(start, columns.end(), [&](const Interval& column) { return column != *start; });
            const int top = static_cast<int>(plot.toPixel({0, start->hi}).y());
            if (start->lo != start->hi) {
                painter_.fillRect(box_.left() + static_cast<int>(start - columns.begin()), top,
                                  static_cast<int>(end - start),
                                  std::max(qRound(plot.toPixel({0, start->lo}).y()) - top, 1),
                                  pane_.kind == Panes::Difference ? theme_.bad : theme_.accent);
            }
            start = end;
        }
    }

    void valuesInCells(const Bitmap& bitmap) {
        const ValueGrid& grid = bitmap.grid();
        const Range first = grid.boxOf(0);
        const QSizeF cell(
            box_.width() * (first.x.hi - first.x.lo) / (scene_.window.x.hi - scene_.window.x.lo),
            box_.height() * (first.y.hi - first.y.lo) / (scene_.window.y.hi - scene_.window.y.lo));
        if (!bitmap.scale() || std::isnan(cell.width() + cell.height()) || cell.width() < 30 ||
            cell.height() < line) {
            return;
        }
        painter_.setFont(figureFont(11));
        // All or none, or the small values would seem to be the ones that matter.
        if (painter_.fontMetrics().horizontalAdvance(
                bitmap.scale()->label(std::max(-bitmap.extent().lo, std::min(bitmap.extent().hi, 1e300)))) +
                4 >
            cell.width()) {
            return;
        }
        // Probes a cell apart meet each cell once.
        for (int column = 0; column <= box_.width() / cell.width(); ++column) {
            for (int row = 0; row <= box_.height() / cell.height(); ++row) {
                const auto id = grid.binAt(plot_.toPoint(
                    box_.topLeft() + QPointF(column * cell.width() + 0.01, row * cell.height() + 0.01) +
                    QPointF(std::min<double>(cell.width(), box_.width()),
                            std::min<double>(cell.height(), box_.height())) /
                        2));
                if (!id || !std::isfinite(grid.values[*id])) {
                    continue;
                }
                const QRect place = plot_.toPixels(grid.boxOf(*id)).toRect() & box_;
                const QString label = bitmap.scale()->label(grid.values[*id]);
                if (place.width() > painter_.fontMetrics().horizontalAdvance(label) + 2 &&
                    place.height() >= line - 2) {
                    write(place, Qt::AlignCenter, label,
                          qGray(bitmap.colourOf(*id, theme_)) < 135 ? Qt::white : Qt::black);
                }
            }
        }
    }

    [[nodiscard]] QString titleOf(std::size_t axis) const {
        const QString& name = axis == 0 ? scene_.axes.x : scene_.axes.y;
        return scene_.axes.marks[axis] == Marks::Times
                   ? timeAxisTitle(name, axis == 0 ? scene_.window.x : scene_.window.y)
                   : name;
    }

    void axes() {
        const QRect frame = box_.adjusted(-1, 0, 0, 1);
        markBelow(box_.adjusted(0, 0, 0, 1),
                  ticksAcross(scene_.window.x, box_.width(), scene_.axes.marks[0]));
        write({box_.left(), frame.bottom() + tick + line, box_.width(), line}, Qt::AlignCenter, titleOf(0),
              theme_.text);

        const std::vector<Tick> ticks = ticksAtLeft(scene_, pane_.heights, box_.height());
        markLeft(box_.adjusted(-1, 0, 0, 0), ticks);
        painter_.save();
        painter_.translate(frame.left() - 2 * tick - widestOf(ticks) - line, box_.bottom());
        painter_.rotate(-90);
        write({0, 0, box_.height(), line}, Qt::AlignCenter,
              scene_.axes.heights ? pane_.scaleLabel : titleOf(1), theme_.text);
        painter_.restore();
    }

    void colourBar(const Bitmap& bitmap) {
        const QRect bar(box_.left(), box_.bottom() + axisHeight, box_.width(), barThickness);
        const std::optional<ColourScale>& scale = bitmap.scale();
        if (!scale) {
            painter_.fillRect(QRect(bar.topLeft(), QSize(2 * barThickness, barThickness)), theme_.bad);
            write(bar.adjusted(2 * barThickness + 6, -4, 0, 4), Qt::AlignLeft | Qt::AlignVCenter,
                  pane_.scaleLabel, theme_.text);
            return;
        }
        QImage colours(256, 1, QImage::Format_RGB32);
        for (int i = 0; i < colours.width(); ++i) {
            colours.setPixel(i, 0, scale->map().at(i / 255.0));
        }
        painter_.drawImage(bar, colours);
        markBelow(bar, scale->marks(bitmap.extent()));

        QString label = pane_.scaleLabel;
        const Interval extent = bitmap.extent();
        if (const double far = -extent.lo > extent.hi ? extent.lo : extent.hi;
            std::isfinite(far) && !scale->covers(far)) {
            label += u", reaching "_s + scale->label(far);
        }
        label += bitmap.hasNan() ? u"; NaN is magenta"_s : QString();
        write({area_.left(), bar.bottom() + 1 + tick + line, 2 * (bar.center().x() - area_.left()), line},
              Qt::AlignCenter, label, theme_.text);
    }

    /// Dark on light, so that they show on any colour.
    void marks() {
        // A pin at the border reaches a little past it.
        painter_.setClipRect(box_.adjusted(-8, -8, 8, 8));
        for (const QPen& pen : {QPen(QColor(255, 255, 255, 190), 3), QPen(QColor(0, 0, 0, 220), 1)}) {
            painter_.setPen(pen);
            if (scene_.outline) {
                const QRectF place = plot_.toPixels(*scene_.outline);
                const double grow = std::max(1.0, 5 - std::min(place.width(), place.height()) / 2);
                painter_.drawRect(place.adjusted(-grow, -grow, grow, grow));
            }
        }
        painter_.setClipRect(box_);
        if (scene_.crosshair) {
            const QPoint at = plot_.toPixel(*scene_.crosshair).toPoint();
            for (const QPen& pen :
                 {QPen(QColor(255, 255, 255, 170)), QPen(QColor(0, 0, 0, 170), 1, Qt::DashLine)}) {
                painter_.setPen(pen);
                painter_.drawLine(box_.left(), at.y(), box_.right(), at.y());
                painter_.drawLine(at.x(), box_.top(), at.x(), box_.bottom());
            }
        }
    }

    QPainter& painter_;
    QRect area_;
    Plot plot_;
    QRect box_;
    const Pane& pane_;
    const Scene& scene_;
    const Theme& theme_;
};

} // namespace

QRect paneArea(const QRect& row, std::size_t index, std::size_t count) {
    const int width = row.width() / static_cast<int>(count);
    return {row.left() + static_cast<int>(index) * width, row.top(), width, row.height()};
}

Plot plotOf(const QRect& area, const Scene& scene) {
    // Room for most labels, so that the plot holds still while it is panned.
    const int labels = std::max(
        PlotPainter::widestOf(ticksAtLeft(scene, scene.axes.heights.value_or(Interval{}), area.height())),
        PlotPainter::widthOf(u"−0.00"_s));
    const QRect room = area.adjusted(line + labels + 2 * tick + 2, headingHeight, -rightMargin,
                                     -axisHeight - (scene.axes.heights ? 0 : barHeight));
    // Square where it can be, and never far from it.
    const int width = std::max(scene.fills ? room.width() : std::min(room.width(), room.height() * 3 / 2), 1);
    const int height = std::max(scene.fills ? room.height() : std::min(room.height(), width), 1);
    return {.box = {room.left() + (room.width() - width) / 2, room.top() + (room.height() - height) / 2,
                    width, height},
            .range = scene.window};
}

void paintPane(QPainter& painter, const QRect& area, const Pane& pane, const Scene& scene) {
    PanePainter(painter, area, pane, scene).paint();
}

} // namespace segscope
