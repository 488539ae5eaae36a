#pragma once

#include "core/diagnosis/rules/equations.h"

namespace segscope::diagnosis::rules {

/// A rule that satisfies some equations. Bits are those of a description: the fewer that a rule costs and the
/// more that it explains, the less likely it is to fit by chance.
struct Fit {
    Rule rule;
    double cost = 0;                   ///< the bits that it takes to state
    double misfit = 0;                 ///< the bits that it takes to state what it leaves, from some origin
    double evidence = 0;               ///< the bits of the residuals that it predicts
    bool rivalled = false;             ///< a rule that picks other rows does nearly as well
    bool endsOddly = false;            ///< a span ends at no round number
    std::vector<std::uint8_t> times{}; ///< for each term

    [[nodiscard]] double score() const { return cost + misfit; }
};

/// The simplest rule with one span, or with all but one, in any of `keysFor`.
[[nodiscard]] std::optional<Fit> fitOneSpan(const Equations& sample);

/// The same with any set of classes in one of `coarseKeysFor`, by least squares.
[[nodiscard]] std::optional<Fit> fitClasses(const Equations& sample);

} // namespace segscope::diagnosis::rules
