#pragma once

#include "core/analysis/result.h"
#include "core/support/json.h"

/// The JSON that programs read; docs/report.md describes it. Members may be added, and never renamed.
namespace segscope {

inline constexpr int reportSchema = 1;

/// A front end adds what only it knows: the source, and the subject's name and device.
[[nodiscard]] Json reportOf(const Result& result);
[[nodiscard]] Json reportOf(std::span<const Finding> findings);

} // namespace segscope
