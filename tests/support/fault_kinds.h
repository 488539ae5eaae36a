#pragma once

#include "tests/support/scatter_trial.h"

namespace segscope::test {

struct Damage {
    std::vector<double> observed;
    std::vector<int> times{}; ///< that each value was added, where that is the fault
};

/// A mistake that a kernel's author might make.
struct FaultKind {
    enum class Group : std::uint8_t { Position, Segment, Value, Listed, Unlisted };

    Group group;
    std::string_view name;
    std::vector<Cause> causes; ///< that would be true of it; a list of the right rows is true too
    std::function<Damage(const Trial&, Dice&)> commit;
    std::string_view words{}; ///< that the diagnosis has for it, in `setting`
    Setting setting{};        ///< in which it is sure to be found
};

[[nodiscard]] std::span<const FaultKind> faultKinds();

enum class Grade : std::uint8_t { Exact, Likely, Unexplained, Passed, WrongExact, WrongLikely };

/// An exact diagnosis must also have the right rows.
[[nodiscard]] Grade gradeOf(const FaultKind& kind, const Trial& trial, const Damage& damage,
                            const Result& result);

} // namespace segscope::test
