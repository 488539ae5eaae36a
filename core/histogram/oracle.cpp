#include "core/histogram/oracle.h"

#include "core/sum/oracle.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace segscope {
namespace {

/// A bin's id, or why there is none.
using Place = std::variant<std::size_t, Skip>;

double coordinateOf(const GeneratedChunk& samples, std::size_t row, std::size_t axis) {
    const LatticePoint steps = samples.gaussian.sample(samples.first + row);
    return axis == 0 ? samples.gaussian.latticeX().value(steps.x)
                     : samples.gaussian.latticeY().value(steps.y);
}

template <class T>
double coordinateOf(const StoredChunk<T>& points, std::size_t row, std::size_t axis) {
    return points.coordinates[axis].exactAt(row).rounded;
}

/// The last bin whose lower edge is at most `value`; -1 below the range, and the number of bins above it.
std::int64_t binOn(const auto& axis, double value) {
    if (value > axis.edge(axis.bins())) {
        return axis.bins();
    }
    const auto bins = std::views::iota(0U, axis.bins());
    const auto next =
        std::ranges::partition_point(bins, [&](std::uint32_t bin) { return axis.edge(bin) <= value; });
    return static_cast<std::int64_t>(next - bins.begin()) - 1;
}

std::int64_t binOn(const LowerBoundAxis& axis, double value) {
    return std::ranges::lower_bound(axis.edges(), value) - axis.edges().begin();
}

Place placeOf(std::span<const double> point, const Binning& binning) {
    if (!std::ranges::all_of(point, [](double value) { return std::isfinite(value); })) {
        return Skip::NotFinite;
    }
    std::size_t id = 0;
    for (std::size_t i = 0; i < point.size(); ++i) {
        const Axis& axis = binning.axes()[i];
        const std::int64_t bin =
            std::visit([&](const auto& rule) { return binOn(rule, point[i]); }, axis.kind);
        if (bin < 0) {
            return i == 0 ? Skip::BelowX : Skip::BelowY;
        }
        if (std::cmp_equal(bin, axis.bins())) {
            return i == 0 ? Skip::AboveX : Skip::AboveY;
        }
        id = id * axis.bins() + static_cast<std::size_t>(bin);
    }
    return id;
}

using Weights = std::vector<ExactValue>;

double reduced(const Weights& numbers, Reduce reduce = Reduce::Sum) {
    if (numbers.empty() && reduce != Reduce::Sum) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return numbers.empty()
               ? 0
               : std::bit_cast<double>(reduceByOracle(numbers, reduce, ElementType::Float64).value_or(0));
}

void addWeights(Answer& answer, const std::vector<Place>& places, const Values& weights) {
    std::vector<Weights> bins(answer.rowCounts().size());
    std::array<Weights, skipCount> skipped;
    Weights input;
    Weights binned;
    Weights outside;
    for (std::size_t row = 0; row < places.size(); ++row) {
        const ExactValue weight = weights.exactAt(row);
        if (!std::isfinite(weight.rounded)) {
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
                           [](const Weights& numbers) { return reduced(numbers); });
    answer.weights = ledger;
    if (answer.reduce != Reduce::Count) {
        std::vector<double> values(bins.size());
        std::ranges::transform(bins, values.begin(),
                               [&](const Weights& numbers) { return reduced(numbers, answer.reduce); });
        answer.values = Array::holding(values, answer.shown().shape);
    }
}

} // namespace

Answer binByOracle(const Source& source, const Binning& binning) {
    const std::optional<Values>& weights = source.weights();
    std::vector<Place> places(source.rows(), Skip::NotFinite);
    std::vector<double> point(binning.axes().size());
    for (std::size_t row = 0; row < places.size(); ++row) {
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            point[axis] = source.visit([&](const auto& all) { return coordinateOf(all, row, axis); });
        }
        if (!weights || std::isfinite(weights->exactAt(row).rounded)) {
            places[row] = placeOf(point, binning);
        }
    }

    Answer answer{.reduce = source.reduce(), .ledger = source.ledger()};
    std::vector<std::int64_t> counts(binning.extent().bins());
    for (const Place& place : places) {
        if (const auto* id = std::get_if<std::size_t>(&place)) {
            ++counts[*id];
            ++answer.ledger.binned;
        } else {
            ++answer.ledger[std::get<Skip>(place)];
        }
    }
    answer.counts = arrayOf(std::move(counts), binning.shape());
    if (weights) {
        addWeights(answer, places, *weights);
    }
    return answer;
}

} // namespace segscope
