#include "tests/support/scatter_trial.h"

#include "core/analysis/analysis.h"
#include "core/sum/reduce.h"

#include <format>

namespace segscope::test {
namespace {

double added(std::vector<double> values, Order order, const Precision& type, std::uint64_t seed) {
    if (order == Order::Shuffled) {
        Dice dice(seed);
        for (std::size_t i = values.size(); i > 1; --i) {
            std::swap(values[i - 1], values[dice.below(i)]);
        }
    } else if (order == Order::Reversed) {
        std::ranges::reverse(values);
    } else if (order >= Order::Ascending) {
        std::ranges::stable_sort(
            values, {}, [order](double value) { return order == Order::BySize ? std::abs(value) : value; });
    }
    const std::size_t lanes = order == Order::Lanes ? 8 : 1;
    for (std::size_t i = lanes; order != Order::Pairwise && i < values.size(); ++i) {
        values[i % lanes] = type.round(values[i % lanes] + values[i]);
    }
    for (std::size_t count = order == Order::Pairwise ? values.size() : std::min(lanes, values.size());
         count > 1; count = (count + 1) / 2) {
        for (std::size_t i = 0; i < count / 2; ++i) {
            values[i] = type.round(values[i] + values[i + (count + 1) / 2]);
        }
    }
    return values.front();
}

Array arrayIn(const std::vector<double>& values, const Precision& type, const Dimensions& shape) {
    return type.digits == precisions::float64.digits
               ? arrayOf(values, shape)
               : arrayOf(std::vector<float>(values.begin(), values.end()), shape);
}

} // namespace

Setting Setting::random(Dice& dice) {
    Setting setting{.rows = dice.oneOf<std::size_t>({1500, 4096, 9001, 25'000}),
                    .width = dice.oneOf<std::size_t>({1, 1, 3, 16}),
                    .spread = dice.oneOf({Spread::Even, Spread::Skewed, Spread::Sorted}),
                    .weights = dice.oneOf(
                        {Weights::None, Weights::Whole, Weights::Positive, Weights::Signed, Weights::Signed}),
                    .type = dice.oneOf({precisions::float32, precisions::float32, precisions::float64,
                                        precisions::float16, precisions::bfloat16}),
                    .reduce = dice.oneOf(
                        {Reduce::Sum, Reduce::Sum, Reduce::Sum, Reduce::Sum, Reduce::Mean, Reduce::Max})};
    setting.rows = setting.width > 3 ? setting.rows / 4 + 256 : setting.rows;
    setting.segments = setting.rows / dice.oneOf<std::size_t>({3, 12, 33, 90});
    if (setting.weights == Weights::None) {
        setting.reduce = Reduce::Sum;
    }
    const bool couldSaturate = setting.weights != Weights::Signed &&
                               (setting.spread != Spread::Even || setting.rows / setting.segments > 12);
    if (setting.type.digits < precisions::float32.digits && (couldSaturate || dice.below(3) == 0)) {
        setting.accumulator = FloatType::Float32;
    }
    return setting;
}

std::string Setting::name() const {
    return std::format("{} of {} × {} {} {}{} into {} {} segments", nameOf(reduce), rows, width,
                       std::array{"unit", "whole", "positive", "signed"}[static_cast<std::size_t>(weights)],
                       type.name, accumulator ? " (added wide)" : "", segments,
                       std::array{"even", "skewed", "sorted"}[static_cast<std::size_t>(spread)]);
}

Trial::Trial(Dice& dice, const Setting& given) : setting(given), lengths(given.segments) {
    for (std::size_t row = 0; row < setting.rows; ++row) {
        const double place =
            setting.spread == Spread::Even || dice.below(3) != 0 ? dice.uniform() : 0.3 + 0.04 * dice.bell();
        ids.push_back(static_cast<std::int64_t>(place * static_cast<double>(setting.segments)));
    }
    if (setting.spread == Spread::Sorted) {
        std::ranges::sort(ids);
    }
    for (const std::int64_t id : ids) {
        places.push_back(lengths[static_cast<std::size_t>(id)]++);
    }
    for (std::size_t i = 0; i < setting.rows * setting.width; ++i) {
        const std::array choices{1.0, static_cast<double>(dice.between(1, 9)), 0.25 + dice.uniform(),
                                 dice.bell()};
        data.push_back(setting.type.round(choices[static_cast<std::size_t>(setting.weights)]));
    }
}

Item Trial::item(std::size_t position) const {
    const std::size_t row = position / setting.width;
    const auto id = static_cast<std::size_t>(ids[row]);
    return {.row = row,
            .column = position % setting.width,
            .id = id,
            .place = places[row],
            .length = lengths[id],
            .value = data[position]};
}

std::vector<double> Trial::run(std::span<const int> times, Order order) const {
    std::vector<std::vector<double>> bins(setting.segments * setting.width);
    for (std::size_t i = 0; i < data.size(); ++i) {
        if (const auto id = static_cast<std::size_t>(ids[i / setting.width]); id < setting.segments) {
            std::vector<double>& bin = bins[id * setting.width + i % setting.width];
            bin.insert(bin.end(), static_cast<std::size_t>(times.empty() ? 1 : times[i]), data[i]);
        }
    }
    const Precision accumulator = setting.accumulator ? precisionOf(*setting.accumulator) : setting.type;
    std::vector<double> output(bins.size());
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        const std::vector<double>& values = bins[bin];
        if (!values.empty()) {
            const double divisor = setting.reduce == Reduce::Mean ? static_cast<double>(values.size()) : 1;
            output[bin] = setting.type.round(setting.reduce == Reduce::Max
                                                 ? std::ranges::max(values)
                                                 : added(values, order, accumulator, bin) / divisor);
        }
    }
    return output;
}

Result Trial::audit(const std::vector<double>& observed, Tolerance tolerance) const {
    const Dimensions features(setting.width > 1 ? 1 : 0, setting.width);
    const ObservedArray output{
        .array = arrayIn(observed, setting.type, joined(Dimensions{setting.segments}, features)),
        .type = std::string(setting.type.name),
        .precision = setting.type};
    const bool counts = setting.weights == Weights::None && setting.width == 1;
    const auto values =
        counts ? std::nullopt
               : std::optional(arrayIn(data, setting.type, joined(Dimensions{setting.rows}, features)));
    tolerance.accumulator = setting.accumulator;
    return analyze(scatterFor(output, {.data = values, .ids = arrayOf(ids), .reduce = setting.reduce}),
                   output, {.tolerance = tolerance});
}

} // namespace segscope::test
