#pragma once

#include "core/diagnosis/rules/rule.h"

/// Rules in a kernel's own terms.
namespace segscope::diagnosis::rules {

/// "Thread 255 of every group of 256 adds nothing", with its cause and its fix. It has no full stop.
[[nodiscard]] Finding findingOf(const Rule& rule, const Rows& rows);

/// What a chart of the rows' fates by this key has along its axis. Nothing where the input's own order shows
/// as much.
[[nodiscard]] std::optional<std::string> axisOf(Key key);

} // namespace segscope::diagnosis::rules
