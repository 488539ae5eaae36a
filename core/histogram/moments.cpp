#include "core/histogram/moments.h"

#include <Eigen/Core>

namespace segscope {

std::optional<Moments> fitMoments(std::span<const std::int64_t> counts, const Binning& binning) {
    const std::vector<Axis> axes = binning.spanAxes();
    const Shape extent = binning.extent();
    const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    const auto hasMoments = [](const Axis& axis) { return axis.uniform() != nullptr && !axis.categories(); };
    if (total <= 0 || axes.empty() || !std::ranges::all_of(axes, hasMoments)) {
        return std::nullopt;
    }
    const auto sumOverBins = [&](auto sum, const auto& term) {
        for (std::uint32_t x = 0; x < extent.nx(); ++x) {
            for (std::uint32_t y = 0; y < extent.ny(); ++y) {
                if (const std::int64_t count = counts[std::size_t{x} * extent.ny() + y]; count != 0) {
                    sum += static_cast<double>(count) * term(Eigen::Vector2d(x + 0.5, y + 0.5));
                }
            }
        }
        return sum;
    };
    // In units of bins and in two passes, so that a range far from zero cancels nothing.
    const Eigen::Vector2d centre =
        sumOverBins(Eigen::Vector2d::Zero().eval(), [](const Eigen::Vector2d& bin) { return bin; }) / total;
    const Eigen::Matrix2d spread = sumOverBins(Eigen::Matrix2d::Zero().eval(),
                                               [&](const Eigen::Vector2d& bin) -> Eigen::Matrix2d {
                                                   return (bin - centre) * (bin - centre).transpose();
                                               }) /
                                   total;

    Eigen::Vector2d lo = Eigen::Vector2d::Zero();
    Eigen::Vector2d step = Eigen::Vector2d::Zero();
    for (Eigen::Index i = 0; const Axis& axis : axes) {
        lo[i] = axis.interval().lo;
        step[i++] = (axis.interval().hi - axis.interval().lo) / axis.bins();
    }
    const Eigen::Vector2d mean = lo + step.cwiseProduct(centre);
    const Eigen::Matrix2d covariance = spread.cwiseProduct(step * step.transpose());
    if (!covariance.allFinite()) {
        return std::nullopt;
    }
    return Moments{
        .mean = {mean.x(), mean.y()},
        .covariance = {{{covariance(0, 0), covariance(0, 1)}, {covariance(1, 0), covariance(1, 1)}}}};
}

} // namespace segscope
