#include "app/figure/chart_painter.h"

#include "app/figure/plot.h"

#include <QPainter>

namespace segscope {

namespace {

QColor colourOf(const Series& series, const Theme& theme) {
    const std::array colours{series.style == Series::Style::Dots ? theme.faint : theme.neutral, theme.accent,
                             theme.bad, theme.caution};
    return colours[static_cast<std::size_t>(series.tone)];
}

void paintSeries(QPainter& painter, const Plot& plot, const Series& series, const QColor& colour) {
    QPolygonF points;
    for (const QPointF& point : series.points) {
        points.append(plot.toPixel(point));
    }
    painter.setRenderHint(QPainter::Antialiasing, series.style != Series::Style::Area);
    if (series.style == Series::Style::Area) {
        // Step by step, so that a lone one is wide enough to see.
        const double base = plot.toPixel({plot.range.x.lo, 0}).y();
        for (qsizetype i = 0; i + 1 < points.size(); i += 2) {
            if (const double height = points[i].y() - base; height != 0) {
                const double left = std::floor(points[i].x());
                const double width = std::max(std::ceil(points[i + 1].x()) - left,
                                              series.tone == Series::Tone::Reference ? 1.0 : 3.0);
                painter.fillRect(
                    QRectF(std::min(left, plot.box.right() + 1 - width), base, width, height).normalized(),
                    colour);
            }
        }
    } else if (series.style == Series::Style::Line) {
        // A wide pen would take many milliseconds over a jagged line.
        painter.setPen(QPen(colour, 1));
        painter.drawPolyline(points);
    } else {
        for (const QPointF& point : points) {
            painter.fillRect(QRectF(point - QPointF(1.25, 1.25), QSizeF(2.5, 2.5)), colour);
        }
    }
}

void paintChart(QPainter& painter, const QRect& area, const Chart& chart, const Theme& theme) {
    constexpr Lettering type;
    constexpr int line = type.line;
    const PlotPainter lettering(painter, area, theme);
    const int height = std::max(area.height() - 3 * line - 14, 1);
    const std::vector<Tick> up =
        chart.series.empty() ? std::vector<Tick>() : type.ticksUp(chart.range.y, height);
    const int left = area.left() + std::max(type.widestOf(up), 20) + 12;
    const Plot plot{.box = {left, area.top() + 2 * line + 6, std::max(area.right() - left - 14, 1), height},
                    .range = chart.range,
                    .rulers = {chart.across}};

    painter.setFont(figureFont(type.size, QFont::DemiBold));
    lettering.write({left, area.top(), area.right() - left, line}, Qt::AlignLeft | Qt::AlignVCenter,
                    chart.title, theme.text);
    painter.setFont(figureFont(type.size));
    painter.fillRect(plot.box, theme.empty);
    lettering.write(plot.box, Qt::AlignCenter, chart.notice, theme.faint);
    if (chart.series.empty()) {
        return;
    }
    lettering.markBelow(plot.box, plot.box, type.ticksAcross(chart.range.x, plot.box.width(), chart.across));
    lettering.markBeside(plot.box, plot.box, up);

    int x = left;
    for (const Series& series : chart.series) {
        if (!series.name.isEmpty()) {
            painter.fillRect(x, area.top() + line + 5, 8, 8, colourOf(series, theme));
            lettering.write({x + 12, area.top() + line + 1, area.right() - x - 12, line},
                            Qt::AlignLeft | Qt::AlignVCenter, series.name, theme.faint);
            x += type.widthOf(series.name) + 24;
        }
    }
    for (const Series& series : chart.series) {
        paintSeries(painter, plot, series, colourOf(series, theme));
    }
}

} // namespace

void paintCharts(QPainter& painter, const QRect& area, std::span<const Chart> charts, const Theme& theme) {
    const int rows = area.height() * 5 > area.width() * 2 ? 2 : 1;
    const int columns = std::max((static_cast<int>(charts.size()) + rows - 1) / rows, 1);
    const QSize size(area.width() / columns, area.height() / rows);
    for (int i = 0; const Chart& chart : charts) {
        const QRect cell(area.topLeft() + QPoint(i % columns * size.width(), i / columns * size.height()),
                         size);
        paintChart(painter, cell.adjusted(0, 0, 0, rows > 1 ? -12 : 0), chart, theme);
        ++i;
    }
}

} // namespace segscope
