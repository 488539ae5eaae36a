#include "app/figure/charts.h"

#include "app/figure/value_grid.h"
#include "app/run/wording.h"
#include "core/diagnosis/trace.h"

#include <QRegularExpression>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;
using Tone = Series::Tone;

/// Equal steps across the interval.
QPolygonF stepsOf(std::span<const double> heights, Interval across) {
    QPolygonF points;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        for (const std::size_t edge : {i, i + 1}) {
            points.append({valueAt(static_cast<double>(edge) / static_cast<double>(heights.size()), across),
                           heights[i]});
        }
    }
    return points;
}

/// No more heights than a chart has pixels, each the mean of its totals.
std::vector<double> coarsened(const std::vector<double>& totals) {
    constexpr std::size_t most = 1024;
    std::vector<double> heights(std::min(totals.size(), most));
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const std::size_t first = i * totals.size() / heights.size();
        const std::size_t end = (i + 1) * totals.size() / heights.size();
        for (std::size_t bin = first; bin < end; ++bin) {
            heights[i] += totals[bin] / static_cast<double>(end - first);
        }
    }
    return heights;
}

std::vector<Chart> marginalCharts(const RunResult& result, const ValueGrid& grid) {
    const auto labels = axisLabels(result);
    const QString amount = result.primary().answer.reduce == Reduce::Sum ? u"Sum"_s : u"Rows"_s;
    std::vector<Chart> charts;
    charts.reserve(4);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        charts.push_back({.title = amount + u" along "_s + QString::fromStdString(labels[axis]),
                          .range = {.x = axis == 0 ? grid.range.x : grid.range.y, .y = {.lo = 0, .hi = 0}},
                          .across = rulerOf(result, axis)});
    }
    const auto add = [&](const char* name, const Side& side) {
        const bool first = &side == &result.primary();
        const std::array totals = marginalsOf(side.answer, grid.shape, /*sums=*/true);
        for (std::size_t axis = 0; axis < 2 && !totals[axis].empty(); ++axis) {
            const std::vector<double> heights = coarsened(totals[axis]);
            QPolygonF points = stepsOf(heights, {.lo = 0, .hi = static_cast<double>(totals[axis].size())});
            for (QPointF& point : points) {
                point.setX(grid.valueAtPlace(axis, point.x()));
                widen(charts[axis].range.y, point.y());
            }
            charts[axis].series.push_back({.name = QString::fromUtf8(name),
                                           .style = first ? Series::Style::Area : Series::Style::Line,
                                           .tone = first ? Tone::Reference : Tone::Observed,
                                           .points = points});
        }
    };
    if (result.versus && result.verdict() != Verdict::Mismatch) {
        add("first", result.primary());
        add("second", result.versus->primary());
    } else {
        result.forEachSide([&](Role role, const Side& side) { add(result.nameOf(role), side); });
    }
    for (Chart& chart : charts) {
        chart.range.y = spanning(chart.range.y);
    }
    return charts;
}

Chart scatterOf(const RunResult& result) {
    Chart chart{.title = u"Each bin: %1 against CPU"_s.arg(QString::fromUtf8(result.nameOf(Role::Observed)))};
    if (!result.reference || !result.observed) {
        return {.title = u"Each bin: one side against the other"_s, .notice = u"Needs both sides"_s};
    }
    const std::vector<double> right = numbersOf<double>(result.reference->answer.shown().values);
    const std::vector<double> found = numbersOf<double>(result.observed->answer.shown().values);

    // What stands for an empty minimum or maximum would flatten the scale.
    const auto isDrawn = [&, counts = result.reference->answer.rowCounts()](std::size_t id) {
        return std::isfinite(right[id]) && std::isfinite(found[id]) &&
               (counts[id] != 0 || right[id] != found[id] || right[id] == 0);
    };
    Interval extent{.lo = 0, .hi = 0};
    for (std::size_t id = 0; id < right.size(); ++id) {
        if (isDrawn(id)) {
            widen(extent, right[id]);
            widen(extent, found[id]);
        }
    }
    extent = spanning(extent);
    chart.range = {.x = extent, .y = extent};

    // Bins that would share a dot are drawn once.
    constexpr std::size_t cells = 200;
    std::vector<bool> taken(2 * (cells + 1) * (cells + 1));
    const auto cellOf = [&](double value) {
        return static_cast<std::size_t>(std::clamp(fractionOf(value, extent), 0.0, 1.0) * cells);
    };
    chart.series = {{.name = {}, .points = {{extent.lo, extent.lo}, {extent.hi, extent.hi}}},
                    {.name = u"agree"_s, .style = Series::Style::Dots},
                    {.name = u"differ"_s, .style = Series::Style::Dots, .tone = Tone::Bad}};
    const std::vector<bool> excused = result.difference.value_or(Difference{}).excused;
    for (std::size_t id = 0; id < right.size(); ++id) {
        if (!isDrawn(id)) {
            continue;
        }
        const std::size_t differs = right[id] != found[id] && (excused.empty() || !excused[id]) ? 1 : 0;
        if (const std::size_t dot = (cellOf(right[id]) * (cells + 1) + cellOf(found[id])) * 2 + differs;
            !taken[dot]) {
            taken[dot] = true;
            chart.series[1 + differs].points.append({right[id], found[id]});
        }
    }
    return chart;
}

Chart stripOf(const RunResult& result) {
    Chart chart{.title = u"% of rows, along the input"_s, .range = {.x = {}, .y = {.lo = 0, .hi = 100}}};
    const auto& trace = result.diagnosis.trace;
    if (result.verdict() == Verdict::Match) {
        chart.notice = u"No row was lost"_s;
    } else if (!trace || trace->total().wronged() == 0) {
        chart.notice = trace ? u"This fault singles out no rows"_s : u"Needs an exact diagnosis"_s;
    }
    if (!chart.notice.isEmpty()) {
        return chart;
    }
    chart.title = u"% of rows, "_s + QString::fromStdString(trace->profile().label);
    chart.range.x = trace->profile().range;
    // Stacked: each area is drawn over the taller one behind it. A lone lost row still shows.
    std::array<std::vector<double>, 3> heights;
    for (const diagnosis::Stretch& part : trace->profile().stretches) {
        const auto percent = [&](std::int64_t count) {
            return count == 0 ? 0
                              : std::max(100 * static_cast<double>(count) /
                                             static_cast<double>(part.kept + part.wronged()),
                                         4.0);
        };
        heights[0].push_back(part.kept + part.wronged() == 0 ? 0 : 100);
        heights[1].push_back(percent(part.wronged()));
        heights[2].push_back(percent(part.lost));
    }
    const diagnosis::Stretch& total = trace->total();
    chart.series.push_back(
        {.name = u"kept"_s, .style = Series::Style::Area, .points = stepsOf(heights[0], chart.range.x)});
    if (total.wronged() != total.lost) {
        chart.series.push_back(
            {.name = std::array{u"moved"_s, u"repeated"_s,
                                u"let in"_s}[total.moved != 0 ? 0 : 1 + (total.repeated == 0 ? 1U : 0U)],
             .style = Series::Style::Area,
             .tone = Tone::Caution,
             .points = stepsOf(heights[1], chart.range.x)});
    }
    if (total.lost != 0) {
        chart.series.push_back({.name = u"lost"_s,
                                .style = Series::Style::Area,
                                .tone = Tone::Bad,
                                .points = stepsOf(heights[2], chart.range.x)});
    }
    return chart;
}

} // namespace

Interval spanning(Interval extent) {
    constexpr double most = 1e300;
    const Interval span{.lo = std::max(std::min(extent.lo, 0.0) * 1.05, -most),
                        .hi = std::min(std::max(extent.hi, 0.0) * 1.05, most)};
    return span.hi - span.lo > 1e-300 ? span : Interval{};
}

void widen(Interval& extent, double value) {
    extent = {.lo = std::min(extent.lo, value), .hi = std::max(extent.hi, value)};
}

Ruler rulerOf(const RunResult& result, std::size_t axis) {
    const std::vector<Axis> axes = result.axes();
    if (axis >= axes.size()) {
        return {.marks = axes.empty() ? Marks::WholeNumbers : Marks::Numbers};
    }
    if (axes[axis].isLog()) {
        return {.marks = Marks::Logarithms};
    }
    if (result.isTime(axis) || axes[axis].integer() == nullptr) {
        return {.marks = result.isTime(axis) ? Marks::Times : Marks::Numbers};
    }
    Ruler ruler{.marks = Marks::WholeNumbers, .names = axes[axis].categories()};
    // Nobody remembers whether Monday is 0 or 1.
    if (const QRegularExpression call(uR"(^((weekday|dayofweek)\([^()]*\)|\w+\.dt\.(weekday|dayofweek))$)"_s);
        !ruler.names && call.match(QString::fromStdString(result.labels[axis].name)).hasMatch()) {
        ruler.names = std::make_shared<const std::vector<std::string>>(
            std::vector<std::string>{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"});
    }
    return ruler;
}

std::array<std::vector<double>, 2> marginalsOf(const Answer& answer, Shape shape, bool sums) {
    const Values amounts =
        sums && answer.reduce == Reduce::Sum ? answer.shown().values : answer.counts.value_or(Array{}).values;
    if (amounts.count == 0) {
        return {};
    }
    std::array totals{std::vector<double>(shape.nx()), std::vector<double>(shape.ny())};
    withElementType(amounts.type, [&]<ElementType Type> {
        for (std::size_t x = 0; x < shape.nx(); ++x) {
            for (std::size_t y = 0; y < shape.ny(); ++y) {
                const double amount = amounts.numberAt<Type>(x * shape.ny() + y);
                totals[0][x] += std::isfinite(amount) ? amount : 0;
                totals[1][y] += std::isfinite(amount) ? amount : 0;
            }
        }
    });
    return totals;
}

std::vector<Chart> chartsOf(const RunResult& result, const ValueGrid& grid) {
    std::vector<Chart> charts = marginalCharts(result, grid);
    if (result.axes().size() == 1) {
        charts.pop_back();
    }
    charts.push_back(scatterOf(result));
    charts.push_back(stripOf(result));
    return charts;
}

} // namespace segscope
