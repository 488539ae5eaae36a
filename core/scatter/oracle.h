#pragma once

#include "core/scatter/operation.h"

namespace segscope::ops {

/// An operator by its definition, for the tests and the self-test to judge both engines by. Nothing where
/// an integer sum does not fit.
[[nodiscard]] std::optional<Answer> runByOracle(const Operation& operation);

} // namespace segscope::ops
