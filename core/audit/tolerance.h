#pragma once

#include "core/analysis/comparison.h"

namespace segscope::audit {

/// By default, whole numbers must be exact, and the rest within honest rounding of the observed type.
struct Tolerance {
    bool exact = false; ///< only the exact sum, rounded once to the observed type
    /// With either, |observed - reference| <= absolute + relative * |reference| is the only rule.
    std::optional<double> relative{};
    std::optional<double> absolute{};

    [[nodiscard]] bool isNumeric() const { return relative || absolute; }

    bool operator==(const Tolerance&) const = default;
};

/// The bins that differ, and pass.
struct Tolerated {
    std::int64_t bins = 0;
    DifferingBin worst{}; ///< by absolute error
    double error = 0;
    double relativeError = 0; ///< the largest, in any of them
};

} // namespace segscope::audit
