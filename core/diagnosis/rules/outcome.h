#pragma once

#include "core/diagnosis/rules/equations.h"

/// What a rule does to all the rows. `system` gives only the rows and the kind of equation.
namespace segscope::diagnosis::rules {

struct Outcome {
    std::vector<std::uint8_t> times;    ///< for each position
    std::vector<std::uint32_t> misfits; ///< the bins that it does not explain
};

[[nodiscard]] Outcome outcomeOf(const Equations& system, const Rule& rule);

/// The rows' fates by a key, for a chart. Nothing where the input's own order shows as much.
[[nodiscard]] std::optional<Profile> profileOf(const Equations& system, Key key,
                                               std::span<const std::uint8_t> times);

} // namespace segscope::diagnosis::rules
