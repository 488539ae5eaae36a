#include "core/histogram/binning.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace segscope {

LowerBoundBinning::LowerBoundBinning(std::vector<double> edges, Shape shape)
    : edges_(std::move(edges)), shape_(shape) {
    if (edges_.empty() || !std::ranges::all_of(edges_, [](double edge) { return std::isfinite(edge); }) ||
        !std::ranges::is_sorted(edges_)) {
        throw InputError("a lower bound needs at least one edge, all finite and in increasing order");
    }
    if (edges_.size() >= shape.bins()) {
        throw InputError(std::format("{} need {}, and there are {}", counted(edges_.size(), "edge"),
                                     counted(edges_.size() + 1, "segment"), grouped(shape.bins())));
    }
}

Shape shapeOf(const Binning& binning) {
    return std::visit([](const auto& rule) { return rule.shape(); }, binning);
}

} // namespace segscope
