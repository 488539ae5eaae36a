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

} // namespace segscope
