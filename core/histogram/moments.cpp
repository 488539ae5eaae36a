#include "core/histogram/moments.h"

#include <Eigen/Core>

namespace segscope {

std::optional<Moments> fitMoments(const Grid& grid, const PlaneBinning& binning) {
    const auto total = static_cast<double>(grid.total());
    if (total <= 0) {
        return std::nullopt;
    }
    const auto sumOverBins = [&](auto sum, const auto& term) {
        for (std::uint32_t x = 0; x < grid.shape().nx(); ++x) {
            for (std::uint32_t y = 0; y < grid.shape().ny(); ++y) {
                if (const std::int64_t count = grid.at(x, y); count != 0) {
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

    const Eigen::Vector2d lo(binning.x.interval().lo, binning.y.interval().lo);
    const Eigen::Vector2d hi(binning.x.interval().hi, binning.y.interval().hi);
    const Eigen::Vector2d step = (hi - lo).cwiseQuotient(Eigen::Vector2d(binning.x.bins(), binning.y.bins()));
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
