#pragma once

#include "core/probe/spec.h"
#include "core/probe/trial.h"

namespace segscope::probe {

/// A simpler input within the spec that fails in the same way: fewer rows and features, then values of 1,
/// small ids and few segments. It stops after some hundreds of trials, so one that is smaller yet may exist.
[[nodiscard]] Miss shrink(Miss miss, const Spec& spec,
                          const std::function<std::optional<Miss>(const Case&)>& trial);

} // namespace segscope::probe
