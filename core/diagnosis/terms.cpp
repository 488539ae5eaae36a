#include "core/diagnosis/terms.h"

namespace segscope::diagnosis {

double Terms::allowance(const Precision& precision, double observed) const {
    if (count_ == 0 || !std::isfinite(sum_) || !std::isfinite(observed)) {
        return 0;
    }
    // No single value could have moved such an accumulator. On a power of two it has stalled; anywhere else
    // it was put together from partial sums.
    if (const double halfUlp = precision.halfUlp(observed); halfUlp >= largest_) {
        return std::abs(observed) == halfUlp * precision.plateau() ? halfUlp : 8 * halfUlp;
    }
    if (precision.halfUlp(sum_) >= largest_) {
        return 8 * precision.halfUlp(sum_);
    }
    // The textbook bound grows with the count, and would let a hot float32 bin lose whole percents. Errors
    // that fall at random stay within four times its square root (7σ). Those that pile up, as they do where
    // the values are all alike, show in the plain loop, unless that is only saturating.
    const double shuffled =
        std::min(std::abs(sum_) + 3 * std::sqrt(squares_), magnitude_ / 2 + std::abs(sum_) / 2);
    const double farthest = std::min(1.05 * std::max(peak_, shuffled), precisions::float64.largest);
    const double random = precision.halfUlp(farthest) * std::min(count_ - 1, 4 * std::sqrt(count_));
    const double piled = absorbs() ? 0 : 2 * std::abs(drift());
    // Where it is far too small to hide a row, the textbook bound does no harm, and covers every order.
    const double harmless = std::min((count_ - 1) * precision.halfUlp(magnitude_), magnitude_ / count_ / 100);
    return std::max(std::min(random + piled, farthest / 4), harmless) + precision.halfUlp(sum_);
}

bool Terms::stalls(const Precision& precision, double observed) const {
    // Values that cancel never build one up, and one large value may hide many small ones.
    const double rest = magnitude_ - largest_;
    return std::abs(sum_) > magnitude_ / 2 && rest > magnitude_ / 200 &&
           precision.halfUlp(observed) >= 0.45 * rest / (count_ - 1);
}

} // namespace segscope::diagnosis
