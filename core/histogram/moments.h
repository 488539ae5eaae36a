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

/// With one axis, all that concerns y is 0. Nothing where the bins are empty, uneven, ids or categories, or
/// where the covariance overflows float64.
[[nodiscard]] std::optional<Moments> fitMoments(std::span<const std::int64_t> counts, const Binning& binning);

} // namespace segscope
