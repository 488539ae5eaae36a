#pragma once

#include "core/diagnosis/arithmetic.h"

namespace segscope::diagnosis {

/// Judges errors together that each pass for rounding: they may be too large on the whole, or share a sign.
class JointErrors {
public:
    void add(const Expectation& expected, double observed);

    [[nodiscard]] bool pass() const { return !biased() && !tooLarge(); }
    /// Where they do not pass: an allowance that brings the errors to light.
    [[nodiscard]] double tightened(const Expectation& expected) const;

    /// How much the sum of the squared errors, each in units of its sigma, could grow and still pass.
    [[nodiscard]] double spareSquares() const { return squaresLimit(bins_) - squares_; }
    /// Likewise for the sum of the errors, in the direction of their bins' values.
    [[nodiscard]] double spareBias() const;
    /// The most that the squared errors of so many bins may add up to, each in units of its sigma.
    [[nodiscard]] static double squaresLimit(double bins);
    /// The most sigmas that any one of so many bins may be off.
    [[nodiscard]] static double sigmaLimit(double bins);

private:
    [[nodiscard]] bool biased() const { return spareBias() < 0; }
    [[nodiscard]] bool tooLarge() const { return spareSquares() < 0 || worst_ > sigmaLimit(bins_); }

    double error_ = 0;
    double drift_ = 0;
    double allowed_ = 0;
    double spread_ = 0;

    double bins_ = 0;
    double squares_ = 0;
    double worst_ = 0;
    double previous_ = 0; ///< the last bin's value
};

} // namespace segscope::diagnosis
