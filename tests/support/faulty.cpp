#include "tests/support/faulty.h"
#include "core/scatter/segment_sum.h"

#include <ranges>

namespace segscope::test {

namespace {

Job weighed(Dice& dice, std::size_t rows, Shape shape, Weights weights) {
    Job job;
    job.shape = shape;
    job.weighted = weights != Weights::None;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::array choices{1.0, static_cast<double>(dice.between(1, 9)), 0.25 + dice.uniform(),
                                 dice.bell()};
        job.values.push_back(static_cast<float>(choices[static_cast<std::size_t>(weights)]));
    }
    return job;
}

std::int64_t binOn(const UniformAxis& axis, double value) {
    if (!(value >= axis.interval().lo) || value > axis.interval().hi) {
        return -1;
    }
    const auto inner = std::views::iota(1U, axis.bins());
    return static_cast<std::int64_t>(
        std::ranges::partition_point(inner, [&](std::uint32_t i) { return axis.edge(i) <= value; }) -
        inner.begin());
}

} // namespace

Job Job::ofIds(Dice& dice, std::size_t rows, std::size_t segments, Weights weights, double spill) {
    Job job = weighed(dice, rows, Shape(segments, 1), weights);
    const double peak = 0.15 + 0.2 * dice.uniform();
    for (std::size_t row = 0; row < rows; ++row) {
        const double wide = dice.uniform() * (1 + 2 * spill) - spill;
        const double place = dice.below(2) == 0 ? wide : peak + 0.04 * dice.bell();
        job.ids.push_back(static_cast<std::int64_t>(std::floor(place * static_cast<double>(segments))));
    }
    return job;
}

Job Job::ofPoints(Dice& dice, std::size_t rows, Shape shape, Weights weights, bool spills) {
    Job job = weighed(dice, rows, shape, weights);
    for (std::size_t row = 0; row < rows; ++row) {
        job.x.push_back(0.8 + dice.bell());
        job.y.push_back(-1.2 + 0.3 * job.x.back() + 0.5 * dice.bell());
    }
    job.range = spills ? Range{.x = {.lo = -1, .hi = 2}, .y = {.lo = -2, .hi = 0}}
                       : Range{.x = {.lo = -4, .hi = 4}, .y = {.lo = -4, .hi = 4}};
    return job;
}

std::vector<std::int64_t> Job::bins() const {
    std::vector<std::int64_t> result = ids;

    for (std::size_t row = 0; row < x.size(); ++row) {
        const std::int64_t ix = binOn({range.x, shape.nx()}, x[row]);
        const std::int64_t iy = binOn({range.y, shape.ny()}, y[row]);
        result.push_back(ix < 0 || iy < 0 ? -1 : ix * shape.ny() + iy);
    }
    return result;
}

std::vector<double> Job::sum(const std::vector<std::int64_t>& bins) const {
    std::vector<float> sums(shape.bins());
    for (std::size_t row = 0; row < bins.size(); ++row) {
        if (const auto bin = static_cast<std::size_t>(bins[row]); bin < sums.size()) {
            sums[bin] += values[row];
        }
    }
    return {sums.begin(), sums.end()};
}

diagnosis::Rows Job::asRows() const {
    if (x.empty()) {
        const auto given = weighted || data ? std::optional(arrayOf(data.value_or(values))) : std::nullopt;
        return diagnosis::segmentRows(ops::pairArrays(arrayOf(ids), given), shape.bins());
    }
    const Source points(
        x, y, weighted ? std::optional(std::vector<double>(values.begin(), values.end())) : std::nullopt);
    return diagnosis::pointRows(points, Binning(range, shape));
}

Diagnosis Job::diagnose(std::vector<double> observed) const {
    return segscope::diagnose({.rows = asRows(),
                               .observed = std::move(observed),
                               .shape = x.empty() ? folded(shape.bins()) : shape,
                               .precision = precisions::float32});
}

QString causesOf(const Diagnosis& diagnosis) {
    constexpr std::array joints{"", " + ", " | "};
    std::string text;
    for (const Finding& finding : diagnosis.findings) {
        text += joints[static_cast<std::size_t>(finding.relation)] + std::string(nameOf(finding.cause));
        text += finding.cause == Cause::Unexplained ? "" : ' ' + std::string(nameOf(finding.confidence));
    }
    return QString::fromStdString(text);
}

} // namespace segscope::test
