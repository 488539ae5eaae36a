#pragma once

#include "app/figure/ticks.h"
#include "app/run/result.h"

#include <QPolygonF>
#include <QString>

namespace segscope {

struct Series {
    enum class Style : std::uint8_t { Area, Line, Dots };
    enum class Tone : std::uint8_t { Reference, Observed, Bad, Caution };

    QString name; ///< for the legend
    Style style = Style::Line;
    Tone tone = Tone::Reference;
    QPolygonF points{}; ///< of an area, the two ends of each step
};

/// A small plot beside the heatmaps.
struct Chart {
    QString title;
    Range range{};
    Ruler across{};
    std::vector<Series> series{}; ///< from the back to the front
    QString notice{};             ///< why there are none
};

void widen(Interval& extent, double value);

/// With 0 in it, and room to spare, whatever the values.
[[nodiscard]] Interval spanning(Interval extent);

[[nodiscard]] Ruler rulerOf(const RunResult& result, std::size_t axis);

/// The rows in each bin along x, and along y; or where the bins are sums and `sums` is true, those. Empty
/// where the answer tells no rows.
[[nodiscard]] std::array<std::vector<double>, 2> marginalsOf(const Answer& answer, Shape shape, bool sums);

/// The two marginal histograms, observed against reference, and what became of the rows along the input.
[[nodiscard]] std::vector<Chart> chartsOf(const RunResult& result, const ValueGrid& grid);

} // namespace segscope
