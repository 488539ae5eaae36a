#pragma once

#include "core/diagnosis/evidence.h"
#include "core/diagnosis/row_statistics.h"
#include "core/diagnosis/terms.h"

namespace segscope::diagnosis {

[[nodiscard]] inline bool within(double allowance, double a, double b) {
    return a == b || std::abs(a - b) <= allowance || (std::isnan(a) && std::isnan(b));
}

/// What a bin should hold, and how far honest rounding may move it.
struct Expectation {
    double value = 0;
    double allowance = 0; ///< at most
    double sigma = 0;     ///< typically
    double drift = 0;     ///< a plain loop's systematic error
};

/// The types that a program works in, and what they let it get wrong.
struct Arithmetic {
    Arithmetic(const Evidence& evidence, const RowStatistics& statistics);

    /// For a sum or a mean. `terms` were added in the accumulator's type, and include the initial value.
    [[nodiscard]] Expectation expect(const Terms& terms, const Reduction& reduction, std::size_t bin,
                                     double observed) const;
    /// For a product of so many factors.
    [[nodiscard]] Expectation expectProduct(double value, double factors, double observed) const;
    /// For a result that has nothing to round but itself.
    [[nodiscard]] Expectation expectExactly(double value, double observed) const;

    Precision output;
    Precision accumulator;
    bool integerOutput;
    bool multiplied; ///< each value is a product, which may have been rounded to the output's type
    bool whole;      ///< a sum is exact in any order, as long as it stays small
    bool strict;     ///< and a larger one may only be rounded once
};

} // namespace segscope::diagnosis
