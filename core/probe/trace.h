#pragma once

#include "core/diagnosis/finding.h"
#include "core/probe/case.h"

namespace segscope::probe {

inline constexpr std::int32_t unknownTimes = -1;

/// In place of a bin.
inline constexpr std::int64_t noOtherBin = -1;
inline constexpr std::int64_t unknownBin = -2;

/// What a kernel does with each value of an input, found by calling it with values that tell them apart.
struct RowTrace {
    Case input;
    std::vector<std::int32_t> times{};      ///< that each value reached its own bin
    std::vector<std::int64_t> wentTo{};     ///< another bin that it reached
    bool varies = false;                    ///< the same input gave different outputs
    std::vector<std::size_t> binsNotZero{}; ///< in a sum of zeros
    bool strays = false; ///< in another reduction, some values reach bins that are not their own
    int calls = 0;
    bool ranOut = false;             ///< of calls or of time
    std::vector<Finding> findings{}; ///< the rule that the wronged rows follow

    /// Whether the value is known to have been lost, moved, repeated, or admitted in spite of its id.
    [[nodiscard]] bool isWronged(std::size_t position) const {
        return wentTo[position] >= 0 || (input.binOf(position) != diagnosis::nowhere &&
                                         times[position] != 1 && times[position] != unknownTimes);
    }
    [[nodiscard]] bool ok() const;
};

struct TraceLimits {
    int calls = 2000;
    double seconds = std::numeric_limits<double>::infinity();
    StageProgress progress{}; ///< of the search for a rule
};

/// The input's values are not used, and only a sum can have an initial output, which is set to zeros. Throws
/// InputError, and whatever the kernel throws.
[[nodiscard]] RowTrace trace(const Kernel& kernel, Case input, const TraceLimits& limits = {},
                             std::uint64_t seed = 0);

} // namespace segscope::probe
