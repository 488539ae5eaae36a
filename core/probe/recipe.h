#pragma once

#include "core/probe/spec.h"

namespace segscope::probe {

enum class Ids : std::uint8_t {
    Skewed,   ///< more of them low, so that no flip or shift goes unseen
    Distinct, ///< shuffled, and each once as far as the segments go, so that neither a race nor a store can
              ///< show
    Sorted,
    Descending,
    Runs,   ///< sorted, with equally many for each segment
    Cyclic, ///< 0, 1, 2, and so on, again and again
    First,  ///< all in the first segment
    Last,
    Hot,        ///< nine in ten share a segment
    Gaps,       ///< the first segment, the last, and most of the others are empty
    Boundaries, ///< about the usual tile sizes, and the ends
    Negative,   ///< some are
    TooLarge,
};

enum class Style : std::uint8_t {
    Mixed, ///< whole numbers of both signs, where the type has them
    Positive,
    Negative,
    Ones,
    WithZeros,
    Rising, ///< so that the last row of a segment is its greatest
    Falling,
    Fractions,
    Tiny,
    Huge, ///< and negative, to lie below a false start of a maximum; for a minimum, positive
    Wide, ///< with more digits than float16 or TF32 keep, and still in their range
    Long, ///< with as many digits as the sums have room for
};

/// A case in outline.
struct Recipe {
    std::uint64_t rows = 0;
    std::uint64_t segments = 1;
    Ids ids = Ids::Skewed;
    Style style = Style::Mixed;
    Layout layout = Layout::Packed;
    int calls = 1;
    Features features{};

    auto operator<=>(const Recipe&) const = default;
};

/// Its values are as varied as they can be and still reduce exactly. Only a mean or a count of a very long
/// segment may not.
[[nodiscard]] Case caseOf(const Recipe& recipe, const Spec& spec, const ValueType& type, Reduce reduce);

} // namespace segscope::probe
