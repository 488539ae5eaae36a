#include "core/analysis/problem.h"

namespace segscope {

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
