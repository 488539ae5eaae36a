#include "core/histogram/oracle.h"

#include "core/sum/oracle.h"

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

using Numbers = std::vector<long double>;

double reduced(const Numbers& numbers, Reduce reduce = Reduce::Sum) {
    if (numbers.empty() && reduce != Reduce::Sum) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return numbers.empty()
               ? 0
               : std::bit_cast<double>(reduceByOracle(numbers, reduce, ElementType::Float64).value_or(0));
}

void addWeights(Histogram& histogram, const std::vector<Place>& places, const Values& weights) {
    std::vector<Numbers> bins(histogram.grid.shape().bins());
    std::array<Numbers, skipCount> skipped;
    Numbers input;
    Numbers binned;
    Numbers outside;
    for (std::size_t row = 0; row < places.size(); ++row) {
        const long double weight = numberOf(weights[row], weights.type);
        if (!std::isfinite(weight)) {
            continue;
        }
        input.push_back(weight);
        if (const auto* id = std::get_if<std::size_t>(&places[row])) {
            bins[*id].push_back(weight);
            binned.push_back(weight);
            continue;
        }
        const Skip reason = std::get<Skip>(places[row]);
        skipped[static_cast<std::size_t>(reason)].push_back(weight);
        if (isOutside(reason)) {
            outside.push_back(weight);
        }
    }
    WeightLedger ledger{.input = reduced(input), .binned = reduced(binned), .outside = reduced(outside)};
    std::ranges::transform(skipped, ledger.skipped.begin(),
                           [](const Numbers& numbers) { return reduced(numbers); });
    histogram.weights = ledger;
    if (histogram.reduce != Reduce::Count) {
        std::vector<double> values(bins.size());
        std::ranges::transform(bins, values.begin(),
                               [&](const Numbers& numbers) { return reduced(numbers, histogram.reduce); });
        histogram.values = Array::holding(values, {histogram.grid.shape().nx(), histogram.grid.shape().ny()});
    }
}

} // namespace

Histogram binByOracle(const Source& source, const Binning& binning) {
    const std::optional<Values> weights = source.weights();
    std::vector<Place> places(source.rows(), Skip::NotFinite);
    for (std::size_t row = 0; row < places.size(); ++row) {
        if (!weights || std::isfinite(numberOf((*weights)[row], weights->type))) {
            const Point point = source.visit([&](const auto& all) { return pointAt(all, row); });
            places[row] = std::visit([&](const auto& rule) { return placeOf(point, rule); }, binning);
        }
    }

    Histogram histogram{
        .grid = Grid(shapeOf(binning)), .ledger = {.input = std::ssize(places)}, .reduce = source.reduce()};
    for (const Place& place : places) {
        if (const auto* id = std::get_if<std::size_t>(&place)) {
            ++histogram.grid.counts()[*id];
            ++histogram.ledger.binned;
        } else {
            ++histogram.ledger[std::get<Skip>(place)];
        }
    }
    if (weights) {
        addWeights(histogram, places, *weights);
    }
    return histogram;
}

} // namespace segscope
