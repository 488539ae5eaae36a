#pragma once

#include "app/figure/theme.h"
#include "app/figure/ticks.h"

#include <QPainter>

namespace segscope {

/// A rectangle that shows a range, with x to the right and y up.
struct Plot {
    QRect box;
    Range range;

    [[nodiscard]] QPointF toPixel(QPointF point) const;
    [[nodiscard]] QPointF toPoint(QPointF pixel) const;
    [[nodiscard]] QRectF toPixels(const Range& part) const;
};

/// The lettering and axes that heatmaps and charts share. Nothing is drawn outside `area`.
class PlotPainter {
public:
    static constexpr int smallText = 12;
    static constexpr int line = 16;
    static constexpr int tick = 4;

    PlotPainter(QPainter& painter, const QRect& area, const Theme& theme);
    PlotPainter(const PlotPainter&) = delete;
    PlotPainter& operator=(const PlotPainter&) = delete;
    ~PlotPainter();

    [[nodiscard]] static int widthOf(const QString& label);
    [[nodiscard]] static int widestOf(const std::vector<Tick>& ticks);

    /// Cut short where it does not fit.
    void write(const QRect& box, Qt::Alignment alignment, const QString& text, const QColor& colour) const;
    /// Marks along the foot of `box`, leaving out any that would crowd an earlier one.
    void markBelow(const QRect& box, const std::vector<Tick>& ticks) const;
    void markLeft(const QRect& box, const std::vector<Tick>& ticks) const;

private:
    QPainter& painter_;
    QRect area_;
    const Theme& theme_;
};

/// As many as fit side by side, or one above the other.
[[nodiscard]] std::vector<Tick> ticksAcross(Interval interval, int pixels, Marks marks = Marks::Numbers);
[[nodiscard]] std::vector<Tick> ticksUp(Interval interval, int pixels, Marks marks = Marks::Numbers);

} // namespace segscope
