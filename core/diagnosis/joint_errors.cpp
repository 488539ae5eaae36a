#include "core/diagnosis/joint_errors.h"

#include <utility>

namespace segscope::diagnosis {

void JointErrors::add(const Expectation& expected, double observed) {
    const double error = observed - expected.value;
    if (!std::isfinite(error) || expected.allowance == 0) {
        return;
    }
    const double sign = std::copysign(1, expected.value);
    error_ += error * sign;
    drift_ += expected.drift * sign;
    allowed_ += expected.allowance;
    spread_ = std::hypot(spread_, expected.allowance);
    // Columns that are copies of one another make one and the same error.
    if (const bool copy = std::exchange(previous_, expected.value) == expected.value;
        expected.sigma > 0 && !copy) {
        const double sigmas = std::abs(error) / expected.sigma;
        bins_ += 1;
        squares_ += sigmas * sigmas;
        worst_ = std::max(worst_, sigmas);
    }
}

double JointErrors::squaresLimit(double bins) {
    // The mean square is 1 at most. This leaves a factor of 2 for the model, and about 8σ for chance.
    constexpr double chanceRoots = 12;
    constexpr double fewBinsRoom = 30;
    return 2 * bins + chanceRoots * std::sqrt(bins) + fewBinsRoom;
}

double JointErrors::spareBias() const {
    return spread_ + driftHeadroom * std::abs(drift_) - std::abs(error_);
}

double JointErrors::sigmaLimit(double bins) {
    // An error's own variance is random, which gives it an exponential tail.
    constexpr double forOneBin = 10;
    constexpr double tailLength = 1.1;
    return forOneBin + tailLength * std::log(std::max(bins, 1.0));
}

double JointErrors::tightened(const Expectation& expected) const {
    constexpr double clearSigmas = 3;
    constexpr double shareOfWorst = 0.9;
    if (!tooLarge()) {
        return expected.allowance * std::abs(error_) / allowed_ / 2;
    }
    const double sigmas =
        spareSquares() < 0 ? std::min(clearSigmas, shareOfWorst * worst_) : sigmaLimit(bins_);
    return std::min(expected.allowance, sigmas * expected.sigma);
}

} // namespace segscope::diagnosis
