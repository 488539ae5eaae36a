#pragma once

#include "core/histogram/binning.h"

#include <array>
#include <optional>

namespace segscope {

/// The Gaussian that fits a heatmap best: the moments of its bin centres, weighted by their counts.
struct Moments {
    std::array<double, 2> mean{};
    std::array<std::array<double, 2>, 2> covariance{};
};

/// Nothing where the grid is empty, or the covariance overflows float64.
[[nodiscard]] std::optional<Moments> fitMoments(const Grid& grid, const PlaneBinning& binning);

} // namespace segscope
