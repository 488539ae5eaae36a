#include "core/oracle.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace segscope {
namespace {

struct Point {
    double x;
    double y;
};

/// A bin's id, or why there is none.
using Place = std::variant<std::size_t, Skip>;

Point pointAt(const GeneratedChunk& samples, std::size_t row) {
    const LatticePoint steps = samples.gaussian.sample(samples.first + row);
    return {.x = samples.gaussian.latticeX().value(steps.x), .y = samples.gaussian.latticeY().value(steps.y)};
}

template <class T>
Point pointAt(const StoredChunk<T>& points, std::size_t row) {
    return {.x = points.x[row], .y = points.y[row]};
}

/// The last bin whose lower edge is at most `value`.
std::size_t binOn(const Axis& axis, double value) {
    const auto bins = std::views::iota(0U, axis.bins());
    const auto next =
        std::ranges::partition_point(bins, [&](std::uint32_t bin) { return axis.edge(bin) <= value; });
    return static_cast<std::size_t>(next - bins.begin()) - 1;
}

Place placeOf(Point point, const PlaneBinning& binning) {
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) {
        return Skip::NotFinite;
    }
    if (point.x < binning.x.interval().lo) {
        return Skip::BelowX;
    }
    if (point.x > binning.x.interval().hi) {
        return Skip::AboveX;
    }
    if (point.y < binning.y.interval().lo) {
        return Skip::BelowY;
    }
    if (point.y > binning.y.interval().hi) {
        return Skip::AboveY;
    }
    return binOn(binning.x, point.x) * binning.y.bins() + binOn(binning.y, point.y);
}

Place placeOf(Point point, const LowerBoundBinning& binning) {
    if (!std::isfinite(point.x)) {
        return Skip::NotFinite;
    }
    return static_cast<std::size_t>(std::ranges::lower_bound(binning.edges(), point.x) -
                                    binning.edges().begin());
}

} // namespace

Histogram binByOracle(const Source& source, const Binning& binning) {
    Histogram histogram{.grid = Grid(shapeOf(binning)), .ledger = {}};
    source.visit([&](const auto& all) {
        for (std::size_t row = 0; row < all.rows; ++row) {
            const Place place =
                std::visit([&](const auto& rule) { return placeOf(pointAt(all, row), rule); }, binning);
            ++histogram.ledger.input;
            if (const auto* id = std::get_if<std::size_t>(&place)) {
                ++histogram.grid.counts()[*id];
                ++histogram.ledger.binned;
            } else {
                ++histogram.ledger[std::get<Skip>(place)];
            }
        }
    });
    return histogram;
}

} // namespace segscope
