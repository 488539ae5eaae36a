#include "core/analysis/problem.h"
#include "core/audit/observed.h"

namespace segscope {

Problem problemOf(const Points& points, const std::optional<Array>& observed, const Progress& progress) {
    std::vector<Array> coordinates;
    std::ranges::transform(points.axes, std::back_inserter(coordinates),
                           [](const Coordinate& axis) { return arrayFrom(axis.values); });
    Source source(coordinates, points.weights ? std::optional(arrayFrom(*points.weights)) : std::nullopt);
    source = source.reducedBy(points.reduce.value_or(source.reduce()));

    const bool allRanges =
        std::ranges::all_of(points.axes, [](const Coordinate& axis) { return axis.range.has_value(); });
    AxesSpec spec{.bins = {},
                  .range = allRanges ? std::vector<Interval>(source.axes()) : source.defaultRange(progress)};
    std::uint64_t givenBins = 1;
    for (const Coordinate& axis : points.axes) {
        givenBins *= std::clamp<std::uint64_t>(axis.bins.value_or(1), 1, maxBins);
    }
    const std::uint64_t defaultBins =
        observed ? std::max<std::uint64_t>(observed->values.count / givenBins, 1) : AxesSpec{}.bins[0];
    for (std::size_t i = 0; const Coordinate& axis : points.axes) {
        spec.bins.push_back(axis.bins.value_or(defaultBins));
        spec.range[i] = axis.range.value_or(spec.range[i]);
        ++i;
    }
    if (observed &&
        std::ranges::none_of(points.axes, [](const Coordinate& axis) { return axis.bins.has_value(); })) {
        spec.bins.clear();
    }
    return HistogramProblem{.points = source,
                            .binning = observed ? binningFor(*observed, spec, source, points.layout)
                                                : binningOf(spec, source),
                            .layout = points.layout};
}

std::optional<diagnosis::Rows> rowsOf(const Problem& problem, bool countOnly) {
    if (const auto* histogram = std::get_if<HistogramProblem>(&problem)) {
        return diagnosis::pointRows(
            countOnly ? histogram->points.reducedBy(Reduce::Count) : histogram->points, histogram->binning);
    }
    const auto& operation = std::get<ops::Operation>(problem);
    if (!operation.arrays) {
        return std::nullopt;
    }
    return diagnosis::segmentRows(*operation.arrays,
                                  std::get<ops::Scatter>(operation.step).map.bounds.front(), countOnly);
}

Shape layoutOf(const Problem& problem) {
    if (const auto* histogram = std::get_if<HistogramProblem>(&problem)) {
        return Shape::of(histogram->binning.shape());
    }
    const auto& operation = std::get<ops::Operation>(problem);
    const ops::IndexMap& map = std::get<ops::Scatter>(operation.step).map;
    return operation.layout.value_or(Shape(map.bounds.front(), map.width));
}

OutputOrder orderOf(const Problem& problem, const Dimensions& output) {
    if (const auto* histogram = std::get_if<HistogramProblem>(&problem)) {
        const auto [yFirst, flow] = histogram->layout;
        if (!yFirst && !flow) {
            return {.shape = output};
        }
        OutputOrder order{.shape = histogram->binning.shape(), .border = flow ? 1U : 0U};
        order.segments = order.shape.front();
        if (yFirst && order.shape.size() > 1) {
            order.outer = order.shape.back();
            std::ranges::reverse(order.shape);
        }
        return order;
    }
    const auto& arrays = std::get<ops::Operation>(problem).arrays;
    return arrays && arrays->order.shape == output ? arrays->order : OutputOrder{.shape = output};
}

} // namespace segscope
