#include "app/figure/plot.h"

#include "app/figure/value_grid.h"

namespace segscope {

namespace {

constexpr int labelGap = 10;
constexpr int mostGaps = 8;

std::vector<Tick> roundTicks(Interval interval, int gaps, Marks marks) {
    if (marks == Marks::Times) {
        return timeTicksFor(interval, gaps);
    }
    return ticksFor(interval, marks == Marks::WholeNumbers
                                  ? static_cast<int>(std::clamp<double>(interval.hi - interval.lo, 1, gaps))
                                  : gaps);
}

} // namespace

QPointF Plot::toPixel(QPointF point) const {
    // Far enough out to be unseen, and near enough for a painter's integers.
    const auto near = [](double fraction) { return std::clamp(fraction, -100.0, 100.0); };
    return {box.left() + near(fractionOf(point.x(), range.x)) * box.width(),
            box.top() + (1 - near(fractionOf(point.y(), range.y))) * box.height()};
}

QPointF Plot::toPoint(QPointF pixel) const {
    return {valueAt((pixel.x() - box.left()) / box.width(), range.x),
            valueAt(1 - (pixel.y() - box.top()) / box.height(), range.y)};
}

QRectF Plot::toPixels(const Range& part) const {
    return {toPixel({part.x.lo, part.y.hi}), toPixel({part.x.hi, part.y.lo})};
}

PlotPainter::PlotPainter(QPainter& painter, const QRect& area, const Theme& theme)
    : painter_(painter), area_(area), theme_(theme) {
    painter_.save();
    painter_.setFont(figureFont(smallText));
}

PlotPainter::~PlotPainter() {
    painter_.restore();
}

int PlotPainter::widthOf(const QString& label) {
    return QFontMetrics(figureFont(smallText)).horizontalAdvance(label);
}

int PlotPainter::widestOf(const std::vector<Tick>& ticks) {
    int widest = 0;
    for (const Tick& each : ticks) {
        widest = std::max(widest, widthOf(each.label));
    }
    return widest;
}

void PlotPainter::write(const QRect& box, Qt::Alignment alignment, const QString& text,
                        const QColor& colour) const {
    painter_.setPen(colour);
    painter_.drawText(box, static_cast<int>(alignment) | Qt::TextSingleLine | Qt::TextDontClip,
                      QFontMetrics(painter_.font()).elidedText(text, Qt::ElideRight, box.width()));
}

void PlotPainter::markBelow(const QRect& box, const std::vector<Tick>& ticks) const {
    QRegion taken;
    for (const Tick& each : ticks) {
        const int x = box.left() + qRound(each.position * (box.width() - 1));
        const int width = widthOf(each.label) + 2;
        const QRect label(std::max(std::min(x - width / 2, area_.right() + 1 - width), area_.left()),
                          box.bottom() + 1 + tick, width, line);
        if (!taken.intersects(label)) {
            taken += label.adjusted(-labelGap / 2, 0, labelGap / 2, 0);
            painter_.fillRect(x, box.bottom() + 1, 1, tick, theme_.faint);
            write(label, Qt::AlignCenter, each.label, theme_.faint);
        }
    }
}

void PlotPainter::markLeft(const QRect& box, const std::vector<Tick>& ticks) const {
    const int right = box.left() - tick;
    for (const Tick& each : ticks) {
        const int y = box.bottom() - qRound(each.position * (box.height() - 1));
        painter_.fillRect(right, y, tick, 1, theme_.faint);
        write({area_.left(), y - line / 2, right - 3 - area_.left(), line}, Qt::AlignRight | Qt::AlignVCenter,
              each.label, theme_.faint);
    }
}

std::vector<Tick> ticksAcross(Interval interval, int pixels, Marks marks) {
    std::vector<Tick> ticks;
    for (int gaps = mostGaps; gaps > 0; --gaps) {
        std::vector<Tick> fewer = roundTicks(interval, gaps, marks);
        // One tick gives no scale; of too many, those that crowd are left out.
        if (fewer.size() < 2 && !ticks.empty()) {
            break;
        }
        ticks = std::move(fewer);
        if (ticks.size() < 2 ||
            (ticks[1].position - ticks[0].position) * pixels > PlotPainter::widestOf(ticks) + 2 * labelGap) {
            break;
        }
    }
    return ticks;
}

std::vector<Tick> ticksUp(Interval interval, int pixels, Marks marks) {
    return roundTicks(interval, std::clamp(pixels / 22, 2, mostGaps), marks);
}

} // namespace segscope
