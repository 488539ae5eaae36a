#pragma once

#include "core/diagnosis/rules/equations.h"

namespace segscope::diagnosis::rules {

struct SingleRows {
    std::vector<std::pair<std::uint32_t, std::uint8_t>>
        times;           ///< for the positions that were not added once, in order
    double evidence = 0; ///< bits, as a `Fit`'s less its cost
    bool rivalled = false;
};

/// Explains each wrong bin on its own, with no rule: as empty, or as off by a few of its rows. The columns of
/// wide rows are solved together. Nothing unless that works for all of them. `system` is empty, and is for
/// working in.
[[nodiscard]] std::optional<SingleRows> findSingleRows(Equations system);

} // namespace segscope::diagnosis::rules
