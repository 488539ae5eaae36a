#include "core/diagnosis/terms.h"

namespace segscope::diagnosis {

double Terms::allowance(const Precision& precision, double observed) const {
    constexpr double mergeHalfUlps = 8; // the error of adding up partial sums
    constexpr double shuffleSigmas = 3; // how far a shuffled running sum strays
    constexpr double peakHeadroom = 1.05;
    constexpr double randomErrorRoots = 4; // times the square root of the count, which is 7σ

    constexpr double maxErrorOneIn = 4; // of the largest running sum
    if (count_ == 0 || !std::isfinite(sum_) || !std::isfinite(observed)) {
        return 0;
    }
    // No single value could have moved such an accumulator. On a power of two it has stalled; anywhere else
    // it was put together from partial sums.
    if (const double halfUlp = precision.halfUlp(observed); halfUlp >= largest_) {
        return std::abs(observed) == halfUlp * precision.plateau() ? halfUlp : mergeHalfUlps * halfUlp;
    }
    if (precision.halfUlp(sum_) >= largest_) {
        return mergeHalfUlps * precision.halfUlp(sum_);
    }
    // The textbook bound grows with the count, and would let a hot float32 bin lose whole percents. Random
    // errors grow only with its square root. Errors that pile up, as they do where the values are all alike,
    // are measured from the plain loop's drift, unless that loop is saturating.
    const double shuffled =
        std::min(std::abs(sum_) + shuffleSigmas * std::sqrt(squares_), magnitude_ / 2 + std::abs(sum_) / 2);
    const double farthest =
        std::min(peakHeadroom * std::max({peak_, shuffled, inLanes()}), precisions::float64.largest);
    const double random =
        precision.halfUlp(farthest) * std::min(count_ - 1, randomErrorRoots * std::sqrt(count_));
    const double piled = absorbs() ? 0 : driftHeadroom * std::abs(drift());
    return std::max(std::min(random + piled, farthest / maxErrorOneIn), harmless(precision)) +
           precision.halfUlp(sum_);
}

double Terms::harmless(const Precision& precision) const {
    constexpr double harmlessOneIn = 100; // of the mean value
    // The textbook bound.
    return std::min((count_ - 1) * precision.halfUlp(magnitude_), magnitude_ / count_ / harmlessOneIn);
}

double Terms::sigma(const Precision& precision) const {
    constexpr double roundingVariance =
        0.18; // of rounding x, in units of (x / plateau)², averaged over a binade
    constexpr double leastSquares = 1e-250;
    if (magnitude_ == 0 || !std::isfinite(partialSquares_ + squares_) || squares_ < leastSquares) {
        return allowance(precision, sum_) / 4;
    }
    // Each addition rounds a running sum. These are their squares, added up, for a shuffled and the reversed
    // order.
    const double shuffled = count_ * (sum_ * sum_ / 3 + squares_ / 6);
    const double reversed = count_ * sum_ * sum_ - 2 * sum_ * partials_ + partialSquares_;
    const double random =
        std::sqrt(roundingVariance *
                  (std::max({partialSquares_, shuffled, reversed, count_ * inLanes() * inLanes() / 3}) +
                   squares_)) /
        precision.plateau();
    // Errors pile up only as far as the values share a sign.
    const double loop = std::isfinite(inOrder_) ? std::abs(inOrder_ - sum()) : 0;
    const double piled = std::abs(drift() * sum_) / magnitude_;
    return std::max({random, loop, piled, std::sqrt(count_) * precision.halfUlp(0)});
}

bool Terms::stalls(const Precision& precision, double observed) const {
    constexpr double stallingShare = 0.45; // of the mean value, which half an ulp must reach
    // Values that cancel never make a large sum. The largest is left out, as it would distort the mean.
    const double rest = magnitude_ - largest_;
    return std::abs(sum_) > magnitude_ / 2 && rest > magnitude_ / negligibleOneIn &&
           precision.halfUlp(observed) >= stallingShare * rest / (count_ - 1);
}

} // namespace segscope::diagnosis
