#include "app/run/selection.h"

#include "core/cpu/blocks.h"

#include <atomic>
#include <cmath>
#include <format>

namespace segscope {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// A value as it is drawn.
double drawnAt(const Axis& axis, double value) {
    return axis.isLog() ? std::log10(drawable(axis, value)) : value;
}

Polygon drawnPolygon(Polygon polygon, std::span<const Axis> axes) {
    for (auto& [x, y] : polygon.corners) {
        x = drawnAt(axes.front(), x);
        y = axes.size() > 1 ? drawnAt(axes[1], y) : y;
    }
    return polygon;
}

/// Of each bin, as it is drawn. With no such axis, there is one at 0.
std::vector<double> middlesOf(std::span<const Axis> axes, std::size_t index) {
    std::vector<double> middles(index < axes.size() ? axes[index].bins() : 1);
    for (std::uint32_t bin = 0; index < axes.size() && bin < middles.size(); ++bin) {
        middles[bin] = std::midpoint(drawnAt(axes[index], axes[index].edge(bin)),
                                     drawnAt(axes[index], axes[index].edge(bin + 1)));
    }
    return middles;
}

bool cutsNoBin(const Axis& axis, Interval side) {
    const auto fits = [&](double end) {
        return end <= axis.interval().lo || end >= axis.interval().hi ||
               std::ranges::binary_search(std::views::iota(0U, axis.bins()), end, {},
                                          [&](std::uint32_t i) { return axis.edge(i); });
    };
    return axis.categories() || (fits(side.lo) && fits(side.hi));
}

diagnosis::Rows pointsOf(const RunResult& result) {
    return (result.problem ? rowsOf(*result.problem) : std::nullopt).value_or(diagnosis::Rows{});
}

/// `polygon` is as it is drawn. There is a flag for each of the block's first rows.
void markInside(const Polygon& polygon, std::span<const Axis> axes, const cpu::Block<diagnosis::Row>& block,
                std::span<std::uint8_t> flags) {
    cpu::Block<double> x;
    cpu::Block<double> y;
    for (std::size_t i = 0; i < flags.size(); ++i) {
        x[i] = drawnAt(axes.front(), block[i].x);
        y[i] = axes.size() > 1 ? drawnAt(axes[1], block[i].y) : 0;
    }
    polygon.mark(x, y, flags);
}

/// Generated samples have no columns but x and y.
io::RecordListing listSamples(const RunResult& result, const io::PointPicker& picker,
                              std::optional<io::RecordOrder> order, std::size_t most,
                              const Progress& progress) {
    const diagnosis::Rows rows = pointsOf(result);
    std::vector<std::array<double, 2>> found;
    const auto trim = [&] {
        if (order) {
            std::ranges::stable_sort(found, {}, [&](const auto& point) {
                return (order->descending ? -1 : 1) * point[order->column % 2];
            });
        }
        found.resize(std::min(found.size(), most));
    };
    cpu::Block<diagnosis::Row> block;
    cpu::Block<std::uint8_t> picked;
    for (std::uint64_t first = 0; first < rows.count && (order || found.size() < most);
         first += block.size()) {
        progress(first, rows.count);
        const std::size_t count = std::min(block.size(), rows.count - first);
        rows.read(first, std::span(block).first(count));
        picker(first, std::span(picked).first(count));
        for (std::size_t i = 0; i < count; ++i) {
            found.insert(found.end(), picked[i], {block[i].x, block[i].y});
        }
        if (found.size() > 4 * most) {
            trim();
        }
    }
    trim();
    io::RecordListing listing{.headings = {"x", "y"}, .lines = {}};
    for (const auto& [x, y] : found) {
        listing.lines.push_back(
            {{.text = std::format("{}", x), .number = true}, {.text = std::format("{}", y), .number = true}});
    }
    return listing;
}

} // namespace

Interval wholeBinsOf(Interval side) {
    return {.lo = std::ceil(side.lo) - 0.5, .hi = std::floor(side.hi) + 0.5};
}

std::array<Interval, 2> openEnded(const Range& box, std::span<const Axis> axes) {
    std::array sides{box.x, axes.size() > 1 ? box.y : Interval{.lo = -endless, .hi = endless}};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        sides[i] = axes[i].integer() != nullptr ? wholeBinsOf(sides[i]) : sides[i];
        sides[i].hi =
            sides[i].hi == axes[i].interval().hi ? std::nextafter(sides[i].hi, endless) : sides[i].hi;
    }
    return sides;
}

double drawable(const Axis& axis, double value) {
    return axis.isLog() && value <= 0 ? axis.interval().lo / 10 : value;
}

bool canSelect(const RunResult& result) {
    return result.problem && !result.axes().empty() && result.primary().answer.counts;
}

Selection snapped(const RunResult& result, Selection selection) {
    auto* box = std::get_if<Range>(&selection);
    const std::vector<Axis> axes = result.axes();
    for (std::size_t i = 0; box != nullptr && i < maxAxes; ++i) {
        Interval& side = i == 0 ? box->x : box->y;
        if (i >= axes.size() || std::isinf(side.lo)) {
            side = {.lo = -endless, .hi = endless};
            continue;
        }
        const std::vector<double> middles = middlesOf(axes, i);
        const auto edgeNear = [&](double value) {
            return static_cast<std::uint32_t>(std::ranges::lower_bound(middles, drawnAt(axes[i], value)) -
                                              middles.begin());
        };
        std::uint32_t first = edgeNear(side.lo);
        std::uint32_t end = edgeNear(side.hi);
        if (first == end) {
            first =
                std::min(first - (first > 0 && std::midpoint(side.lo, side.hi) < axes[i].edge(first) ? 1 : 0),
                         axes[i].bins() - 1);
            end = first + 1;
        }
        side = {.lo = axes[i].edge(first), .hi = axes[i].edge(end)};
    }
    return selection;
}

SelectedBins selectedBins(const RunResult& result, const Selection& selection) {
    const std::vector<Axis> axes = result.axes();
    const std::array middles{middlesOf(axes, 0), middlesOf(axes, 1)};
    SelectedBins selected{
        .marginals = {std::vector<double>(middles[0].size()), std::vector<double>(middles[1].size())}};

    // Both shapes are walked along y, in which the counts lie side by side.
    Polygon outline;
    if (const auto* box = std::get_if<Range>(&selection)) {
        std::array sides = openEnded(*box, axes);
        for (std::size_t i = 0; i < axes.size(); ++i) {
            selected.exact = selected.exact && cutsNoBin(axes[i], sides[i]);
            const auto drawn = [&](double end) {
                return drawnAt(axes[i], std::clamp(end, axes[i].interval().lo, axes[i].interval().hi));
            };
            sides[i] = {.lo = drawn(sides[i].lo), .hi = drawn(sides[i].hi)};
        }
        const auto [x, y] = std::pair(sides[0], axes.size() > 1 ? sides[1] : Interval{.lo = -1, .hi = 1});
        outline.corners = {{y.lo, x.lo}, {y.hi, x.lo}, {y.hi, x.hi}, {y.lo, x.hi}};
    } else {
        selected.exact = false;
        outline = drawnPolygon(std::get<Polygon>(selection), axes);
        std::ranges::for_each(outline.corners, [](auto& corner) { std::swap(corner[0], corner[1]); });
    }
    const std::span<const std::int64_t> counts = result.primary().answer.rowCounts();
    const auto binAt = [&](double y) {
        return static_cast<std::size_t>(std::ranges::lower_bound(middles[1], y) - middles[1].begin());
    };
    std::vector<std::int64_t> alongY(middles[1].size());
    for (std::size_t x = 0; x < middles[0].size(); ++x) {
        const std::vector<double> crossings = outline.crossingsAt(middles[0][x]);
        const std::span column = counts.subspan(x * alongY.size(), alongY.size());
        std::int64_t rows = 0;
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
            for (std::size_t y = binAt(crossings[i]), end = binAt(crossings[i + 1]); y < end; ++y) {
                rows += column[y];
                alongY[y] += column[y];
            }
        }
        selected.marginals[0][x] = static_cast<double>(rows);
        selected.rows += rows;
    }
    std::ranges::transform(alongY, selected.marginals[1].begin(),
                           [](std::int64_t rows) { return static_cast<double>(rows); });
    return selected;
}

io::PointPicker pickerFor(const RunResult& result, const std::optional<Selection>& selection) {
    const std::vector<Axis> axes = result.axes();
    const Interval all{.lo = -endless, .hi = endless};
    const auto* box = selection ? std::get_if<Range>(&*selection) : nullptr;
    const auto* lasso = selection ? std::get_if<Polygon>(&*selection) : nullptr;
    return [rows = pointsOf(result), sides = box != nullptr ? openEnded(*box, axes) : std::array{all, all},
            polygon = lasso != nullptr ? drawnPolygon(*lasso, axes)
                                       : Polygon()](std::uint64_t first, std::span<std::uint8_t> picked) {
        forEachChunk(picked.size(), cpu::blockRows, ignoreProgress,
                     [&](std::size_t start, std::size_t count) {
                         cpu::Block<diagnosis::Row> block;
                         rows.read(first + start, std::span(block).first(count));
                         const std::span flags = picked.subspan(start, count);
                         std::ranges::fill(flags, 1);
                         if (!polygon.corners.empty()) {
                             markInside(polygon, rows.axes, block, flags);
                         }
                         for (std::size_t i = 0; i < count; ++i) {
                             const diagnosis::Row& row = block[i];
                             const bool within = row.x >= sides[0].lo && row.x < sides[0].hi &&
                                                 row.y >= sides[1].lo && row.y < sides[1].hi;
                             flags[i] = within && row.binIn(rows.extent) != diagnosis::nowhere ? flags[i] : 0;
                         }
                     });
    };
}

std::int64_t countSelected(const RunResult& result, const Selection& selection, const Progress& progress) {
    const io::PointPicker picker = pickerFor(result, selection);
    std::atomic<std::int64_t> count = 0;
    cpu::forEachBlock(pointsOf(result).count, 0, {}, progress, [&](std::size_t first, std::size_t rows) {
        cpu::Block<std::uint8_t> picked{};
        picker(first, std::span(picked).first(rows));
        count += std::ranges::count(picked, 1);
    });
    result.checkUnchanged();
    return count;
}

io::RecordListing listSelected(const RunResult& result, const std::optional<Selection>& selection,
                               std::optional<io::RecordOrder> order, std::size_t most,
                               const Progress& progress) {
    result.checkUnchanged();
    const io::PointPicker picker = pickerFor(result, selection);
    return result.file ? io::listRecords(*result.file, picker, order, most, progress)
                       : listSamples(result, picker, order, most, progress);
}

} // namespace segscope
