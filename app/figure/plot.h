#pragma once

#include "app/figure/theme.h"
#include "app/figure/ticks.h"
#include "app/figure/value_grid.h"

#include <QRect>

class QPainter;

namespace segscope {

/// A rectangle that shows a range, with x to the right and y up unless a ruler is flipped.
struct Plot {
    QRect box;
    Range range;
    std::array<Ruler, 2> rulers{};

    [[nodiscard]] QPointF toPixel(QPointF point) const;
    [[nodiscard]] QPointF toPoint(QPointF pixel) const;
    [[nodiscard]] QRectF toPixels(const Range& part) const;
    [[nodiscard]] Range toRange(const QRectF& pixels) const;
};

/// The sizes of a plot's text and rules, in the painter's units. By default those of the screen.
struct Lettering {
    int size = 12; ///< of the font
    int line = 16;
    int tick = 4;
    int rule = 1; ///< the thickness of ticks and frames

    [[nodiscard]] QFont font() const { return figureFont(size); }
    [[nodiscard]] int widthOf(const Label& label) const { return label.width(font()); }
    [[nodiscard]] int widestOf(const std::vector<Tick>& ticks) const;

    /// As many as fit side by side, or one above the other. Categories get a tick each while they fit on end.
    [[nodiscard]] std::vector<Tick> ticksAcross(Interval interval, int pixels, const Ruler& ruler = {}) const;
    [[nodiscard]] std::vector<Tick> ticksUp(Interval interval, int pixels, const Ruler& ruler = {}) const;
    /// Whether their labels would touch, side by side.
    [[nodiscard]] bool crowd(const std::vector<Tick>& ticks, int pixels) const;
};

/// The lettering and axes that heatmaps and charts share. Nothing is drawn outside `area`.
class PlotPainter {
public:
    PlotPainter(QPainter& painter, const QRect& area, const Theme& theme, const Lettering& lettering = {});
    PlotPainter(const PlotPainter&) = delete;
    PlotPainter& operator=(const PlotPainter&) = delete;
    ~PlotPainter();

    /// Cut short where it does not fit. It is centred from top to bottom.
    void write(const QRect& box, Qt::Alignment alignment, const Label& text, const QColor& colour) const;
    /// Likewise, reading upwards.
    void writeUp(const QRect& box, const Label& text, const QColor& colour) const;

    /// Marks along one edge of `frame`, at their positions along `box`. Any that would crowd an earlier one
    /// is left out.
    void markBelow(const QRect& box, const QRect& frame, const std::vector<Tick>& ticks) const;
    /// With labels that rise towards their ticks.
    void markBelowSlanted(const QRect& box, const QRect& frame, const std::vector<Tick>& ticks) const;
    void markBeside(const QRect& box, const QRect& frame, const std::vector<Tick>& ticks,
                    Qt::Edge edge = Qt::LeftEdge) const;
    /// Just outside it.
    void drawFrame(const QRect& frame) const;

private:
    [[nodiscard]] int drawTickBelow(const QRect& box, const QRect& frame, const Tick& tick) const;

    QPainter& painter_;
    QRect area_;
    const Theme& theme_;
    Lettering lettering_;
};

} // namespace segscope
