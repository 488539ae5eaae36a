#pragma once

#include "core/diagnosis/finding.h"
#include "core/probe/case.h"

namespace segscope::probe {

/// A case that a kernel got wrong.
struct Miss {
    enum class Kind : std::uint8_t { Bins, Shape, Complaint, Error };

    Case input;
    Kind kind = Kind::Bins;
    std::string outcome{};               ///< "bin 0 holds 1 in place of 2"
    std::optional<ObservedArray> bins{}; ///< where those are what is wrong
    bool inEmptySegment = false;
};

/// Calls the kernel up to so many times, until it misses. `empty` is as in `Spec`.
[[nodiscard]] std::optional<Miss> tryCase(const Kernel& kernel, const Case& input, int calls,
                                          std::optional<double> empty);

/// Whether an output has a row for each segment, or is such an array flattened.
[[nodiscard]] bool hasShapeFor(const Case& input, const ObservedArray& bins);

/// Whether two outputs agree, where NaN equals NaN.
[[nodiscard]] bool areSame(std::span<const double> a, std::span<const double> b);

[[nodiscard]] bool hasExactCause(std::span<const Finding> findings);

/// What an audit makes of these bins.
[[nodiscard]] std::vector<Finding> causesOf(const Case& input, const ObservedArray& bins,
                                            std::optional<double> empty = {},
                                            const StageProgress& progress = {});

} // namespace segscope::probe
