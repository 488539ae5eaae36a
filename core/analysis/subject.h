#pragma once

#include "core/analysis/problem.h"
#include "core/audit/observed.h"

namespace segscope {

/// Another engine of segscope's own. It must give the reference's very bits.
struct Engine {
    std::function<void()> open; ///< does what should not be timed, and may be called twice
    std::function<Answer(const Problem&, const CellPlan&, const Progress&)> solve;
    /// Whether it is open, and leaves the host's cores free, so that the reference is best made at the same
    /// time.
    std::function<bool()> runsBesideCpu{};
};

/// The user's own segment sum, which gets ids and values, and need not be exact.
struct ForeignKernel {
    std::function<void()> open; ///< as an engine's
    std::function<ObservedArray(const diagnosis::Rows&)> run;
};

/// What is compared with the reference: nothing, an engine, a kernel, or another program's saved output.
using Subject = std::variant<std::monostate, Engine, ForeignKernel, ObservedArray>;

} // namespace segscope
