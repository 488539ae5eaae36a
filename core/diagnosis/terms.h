#pragma once

#include "core/data/precision.h"

namespace segscope::diagnosis {

/// Another order of summation may drift this many times as far as the plain loop.
inline constexpr double driftHeadroom = 2;

/// The values that share a bin: their sum, and what it takes to tell how far rounding could move it.
class Terms {
public:
    void add(double value, const Precision& precision) {
        count_ += 1;
        magnitude_ += std::abs(value);
        largest_ = std::max(largest_, std::abs(value));
        squares_ += value * value;

        const double next = sum_ + value;
        const double part = next - sum_;
        carry_ += (sum_ - (next - part)) + (value - part);
        sum_ = next;
        peak_ = std::max(peak_, std::abs(next));
        alternating_ = value - alternating_;
        partials_ += next;
        partialSquares_ += next * next;

        const double inOrder = precision.round(inOrder_ + precision.round(value));
        absorbed_ += inOrder == inOrder_ ? std::abs(value) : 0;
        inOrder_ = inOrder;
        const double drift = (inOrder - sum_ - carry_) / count_;
        drift_ = std::abs(drift) > std::abs(drift_) ? drift : drift_;
    }

    [[nodiscard]] double count() const { return count_; }
    [[nodiscard]] double sum() const { return std::isfinite(sum_) ? sum_ + carry_ : sum_; }
    /// The sum of the absolute values.
    [[nodiscard]] double magnitude() const { return magnitude_; }

    [[nodiscard]] double squares() const { return squares_; }
    /// What a plain loop in the narrow type gives.
    [[nodiscard]] double inOrder() const { return inOrder_; }

    /// The standard deviation of an honest summation's error, at its largest among the usual orders.
    [[nodiscard]] double sigma(const Precision& precision) const;
    /// An error that every order stays within, as far as it is too small to hide a row.
    [[nodiscard]] double harmless(const Precision& precision) const;

    /// The error that a plain loop would end with, at the worst rate that it ever had.
    [[nodiscard]] double drift() const { return std::isfinite(drift_) ? drift_ * count_ : 0; }

    /// How far from the sum an honest summation, in the given order or a shuffled one, may have put
    /// `observed`. `precision` must be the one that `add` had.
    [[nodiscard]] double allowance(const Precision& precision, double observed) const;

    /// Whether an accumulator that holds `observed` has become too coarse for these values.
    [[nodiscard]] bool stalls(const Precision& precision, double observed) const;

private:
    static constexpr double chanceSquares = 16;    ///< 4σ
    static constexpr double negligibleOneIn = 200; ///< so small a part of the magnitude shows no saturation

    /// How large the sums of lanes grow, where each takes every other value or fewer, and the signs
    /// alternate.
    [[nodiscard]] double inLanes() const {
        return alternating_ * alternating_ > chanceSquares * squares_ ? std::abs(alternating_) / 2 : 0;
    }
    [[nodiscard]] bool absorbs() const { return absorbed_ > magnitude_ / negligibleOneIn; }

    double count_ = 0;
    double sum_ = 0;
    double carry_ = 0; ///< what `sum_` has rounded away
    double magnitude_ = 0;
    double largest_ = 0;
    double squares_ = 0;
    double peak_ = 0;        ///< of the running sum
    double alternating_ = 0; ///< the values at even places, less those at odd ones
    double partials_ = 0;    ///< the running sums, added up
    double partialSquares_ = 0;
    double inOrder_ = 0;  ///< a plain loop's sum in the narrow type
    double absorbed_ = 0; ///< the values that did not change it
    double drift_ = 0;    ///< its worst error so far, for each value
};

} // namespace segscope::diagnosis
