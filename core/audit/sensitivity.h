#pragma once

#include "core/diagnosis/joint_errors.h"

/// Estimates the largest share of the rows that could be lost at random, with the output still passing half
/// the time.
namespace segscope {

/// For sums and means.
class SumSensitivity {
public:
    explicit SumSensitivity(const diagnosis::Rows& rows) : rows_(rows) {}

    void add(const diagnosis::Terms& terms, const diagnosis::Expectation& expected);
    /// `joint` has had the same bins, where errors are also judged together.
    [[nodiscard]] double share(const diagnosis::JointErrors* joint) const;

private:
    const diagnosis::Rows& rows_;
    double values_ = 0;
    double telling_ = 0; ///< the values whose loss alone would show
    double bySingleBin_ = 1;
    double mass_ = 0;
    // What losing a share f adds to the squared errors, in sigmas: linear_ × f + quadratic_ × f².
    double linear_ = 0;
    double quadratic_ = 0;
};

/// For counts, minima, maxima and products. `allowance` gives a bin's, from its reference value.
[[nodiscard]] double sensitivityOf(const diagnosis::Rows& rows, const Values& expected,
                                   const std::function<double(double)>& allowance, const Progress& progress);

} // namespace segscope
