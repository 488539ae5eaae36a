#include "app/figure/plot.h"

#include "core/support/text.h"

#include <QPainter>

namespace segscope {
namespace {

constexpr int mostGaps = 8;

/// Every `stride`-th category in sight.
std::vector<Tick> nameTicks(Interval interval, const std::vector<std::string>& names, int most) {
    constexpr qsizetype longest = 24;
    const auto first = static_cast<std::size_t>(
        std::clamp<double>(std::ceil(interval.lo), 0, static_cast<double>(names.size())));
    const auto end = static_cast<std::size_t>(
        std::clamp<double>(std::floor(interval.hi) + 1, 0, static_cast<double>(names.size())));
    const std::size_t stride =
        (end - first - (end > first ? 1 : 0)) / static_cast<std::size_t>(std::max(most, 1)) + 1;
    std::vector<Tick> ticks;
    for (std::size_t i = first; i < end; i += stride) {
        const QString name = QString::fromStdString(printable(names[i]));
        ticks.push_back({.value = static_cast<double>(i),
                         .label = name.size() > longest ? name.left(longest - 1) + u'…' : name});
    }
    return ticks;
}

std::vector<Tick> roundTicks(Interval interval, int gaps, const Ruler& ruler) {
    std::vector<Tick> ticks;
    if (ruler.names) {
        ticks = nameTicks(interval, *ruler.names, gaps);
    } else if (ruler.marks == Marks::Times) {
        ticks = timeTicksFor(interval, gaps);
    } else if (ruler.marks == Marks::Logarithms) {
        ticks = logTicksFor(interval, gaps);
    } else {
        ticks =
            ticksFor(interval, ruler.marks == Marks::WholeNumbers
                                   ? static_cast<int>(std::clamp<double>(interval.hi - interval.lo, 1, gaps))
                                   : gaps);
        std::erase_if(ticks, [&](const Tick& tick) {
            return ruler.marks == Marks::WholeNumbers && tick.value != std::trunc(tick.value);
        });
    }
    for (Tick& tick : ticks) {
        tick.position = std::clamp(ruler.fractionOf(tick.value, interval), 0.0, 1.0);
        if (!ruler.hemispheres.isEmpty()) {
            tick.label = tick.label.remove(u'−') + u'°' +
                         (tick.value == 0 ? QString() : ruler.hemispheres.mid(tick.value < 0 ? 0 : 1, 1));
        }
    }
    return ticks;
}

/// An axis of a few whole numbers, such as hours, may have a label for each.
int mostGapsOn(Interval interval, const Ruler& ruler) {
    return ruler.marks == Marks::WholeNumbers && interval.hi - interval.lo <= 31 ? 31 : mostGaps;
}

} // namespace

QPointF Plot::toPixel(QPointF point) const {
    // Far enough out to be unseen, and near enough for a painter's integers.
    const auto near = [](double fraction) { return std::clamp(fraction, -100.0, 100.0); };
    return {box.left() + near(rulers[0].fractionOf(point.x(), range.x)) * box.width(),
            box.top() + (1 - near(rulers[1].fractionOf(point.y(), range.y))) * box.height()};
}

QPointF Plot::toPoint(QPointF pixel) const {
    return {rulers[0].valueAt((pixel.x() - box.left()) / box.width(), range.x),
            rulers[1].valueAt(1 - (pixel.y() - box.top()) / box.height(), range.y)};
}

QRectF Plot::toPixels(const Range& part) const {
    return QRectF(toPixel({part.x.lo, part.y.hi}), toPixel({part.x.hi, part.y.lo})).normalized();
}

Range Plot::toRange(const QRectF& pixels) const {
    const QPointF a = toPoint(pixels.topLeft());
    const QPointF b = toPoint(pixels.bottomRight());
    return {.x = {.lo = std::min(a.x(), b.x()), .hi = std::max(a.x(), b.x())},
            .y = {.lo = std::min(a.y(), b.y()), .hi = std::max(a.y(), b.y())}};
}

int Lettering::widestOf(const std::vector<Tick>& ticks) const {
    int widest = 0;
    for (const Tick& each : ticks) {
        widest = std::max(widest, widthOf(each.text()));
    }
    return widest;
}

bool Lettering::crowd(const std::vector<Tick>& ticks, int pixels) const {
    return std::ranges::adjacent_find(ticks, [&](const Tick& a, const Tick& b) {
               return 2 * std::abs(b.position - a.position) * pixels <
                      widthOf(a.text()) + widthOf(b.text()) + 2 * size;
           }) != ticks.end();
}

std::vector<Tick> Lettering::ticksAcross(Interval interval, int pixels, const Ruler& ruler) const {
    if (ruler.names) {
        return roundTicks(interval, pixels * 2 / (3 * size), ruler);
    }
    std::vector<Tick> ticks;
    for (int gaps = mostGapsOn(interval, ruler); gaps > 0; --gaps) {
        std::vector<Tick> fewer = roundTicks(interval, gaps, ruler);
        // One tick gives no scale; of too many, those that crowd are left out.
        if (fewer.size() < 2 && !ticks.empty()) {
            break;
        }
        ticks = std::move(fewer);
        if (!crowd(ticks, pixels)) {
            break;
        }
    }
    return ticks;
}

std::vector<Tick> Lettering::ticksUp(Interval interval, int pixels, const Ruler& ruler) const {
    return roundTicks(interval,
                      ruler.names ? pixels * 5 / (6 * size)
                                  : std::clamp(pixels * 6 / (11 * size), 2, mostGapsOn(interval, ruler)),
                      ruler);
}

PlotPainter::PlotPainter(QPainter& painter, const QRect& area, const Theme& theme, const Lettering& lettering)
    : painter_(painter), area_(area), theme_(theme), lettering_(lettering) {
    painter_.save();
    painter_.setFont(lettering.font());
}

PlotPainter::~PlotPainter() {
    painter_.restore();
}

void PlotPainter::write(const QRect& box, Qt::Alignment alignment, const Label& text,
                        const QColor& colour) const {
    const Label fitting = text.within(box.width(), painter_.font());
    const int spare = box.width() - fitting.width(painter_.font());
    const int indent = alignment.testFlag(Qt::AlignRight) ? spare : spare / 2;
    painter_.setPen(colour);
    fitting.paint(
        painter_,
        QPoint(box.left() + ((alignment & (Qt::AlignRight | Qt::AlignHCenter)) != 0 ? indent : 0),
               box.top() + qRound((box.height() + QFontMetricsF(painter_.font()).capHeight()) / 2)));
}

void PlotPainter::writeUp(const QRect& box, const Label& text, const QColor& colour) const {
    painter_.save();
    painter_.translate(box.left(), box.bottom() + 1);
    painter_.rotate(-90);
    write({0, 0, box.height(), box.width()}, Qt::AlignCenter, text, colour);
    painter_.restore();
}

int PlotPainter::drawTickBelow(const QRect& box, const QRect& frame, const Tick& tick) const {
    const int x = box.left() + qRound(tick.position * (box.width() - 1));
    painter_.fillRect(x - lettering_.rule / 2, frame.bottom() + 1, lettering_.rule,
                      lettering_.rule + lettering_.tick / (tick.label.isEmpty() ? 2 : 1), theme_.faint);
    return x;
}

void PlotPainter::markBelow(const QRect& box, const QRect& frame, const std::vector<Tick>& ticks) const {
    QRegion taken;
    for (const Tick& each : ticks) {
        const int width = lettering_.widthOf(each.text()) + 2;
        const int middle = box.left() + qRound(each.position * (box.width() - 1));
        const QRect label(std::max(std::min(middle - width / 2, area_.right() + 1 - width), area_.left()),
                          frame.bottom() + 1 + lettering_.rule + lettering_.tick, width, lettering_.line);
        if (each.label.isEmpty() || !taken.intersects(label)) {
            taken += each.label.isEmpty()
                         ? QRect()
                         : label.adjusted(-lettering_.size * 5 / 12, 0, lettering_.size * 5 / 12, 0);
            std::ignore = drawTickBelow(box, frame, each);
            write(label, Qt::AlignCenter, each.text(), theme_.faint);
        }
    }
}

void PlotPainter::markBelowSlanted(const QRect& box, const QRect& frame,
                                   const std::vector<Tick>& ticks) const {
    for (const Tick& each : ticks) {
        const int x = drawTickBelow(box, frame, each);
        const int room = (x - area_.left() - lettering_.size / 3) * 7 / 5;
        painter_.save();
        painter_.translate(x, frame.bottom() + 2 * lettering_.tick + lettering_.rule);
        painter_.rotate(-45);
        write({-room, -lettering_.line / 2, room, lettering_.line}, Qt::AlignRight, each.text(),
              theme_.faint);
        painter_.restore();
    }
}

void PlotPainter::markBeside(const QRect& box, const QRect& frame, const std::vector<Tick>& ticks,
                             Qt::Edge edge) const {
    const bool left = edge == Qt::LeftEdge;
    const int reach = lettering_.rule + lettering_.tick * 7 / 4;
    const QRect labels =
        left ? QRect(QPoint(area_.left(), 0), QPoint(frame.left() - reach - 1, lettering_.line - 1))
             : QRect(QPoint(frame.right() + 1 + reach, 0), QPoint(area_.right(), lettering_.line - 1));
    std::vector<int> taken;
    for (const Tick& each : ticks) {
        const int y = box.bottom() - qRound(each.position * (box.height() - 1));
        if (!each.label.isEmpty()) {
            if (std::ranges::any_of(taken, [&](int other) {
                    return std::abs(other - y) < (left ? lettering_.size : lettering_.line * 5 / 4);
                })) {
                continue;
            }
            taken.push_back(y);
        }
        const int length = lettering_.rule + lettering_.tick / (each.label.isEmpty() ? 2 : 1);
        painter_.fillRect(left ? frame.left() - length : frame.right() + 1, y - lettering_.rule / 2, length,
                          lettering_.rule, theme_.faint);
        write(labels.translated(0, y - lettering_.line / 2), left ? Qt::AlignRight : Qt::AlignLeft,
              each.text(), theme_.faint);
    }
}

void PlotPainter::drawFrame(const QRect& frame) const {
    const double half = lettering_.rule / 2.0;
    painter_.setPen(QPen(theme_.rule, lettering_.rule, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter_.setBrush(Qt::NoBrush);
    painter_.drawRect(QRectF(frame).adjusted(-half, -half, half, half));
}

} // namespace segscope
