#pragma once

#include "core/data/precision.h"
#include <functional>

namespace segscope {

/// Libraries differ on what a bin with no rows holds: 0, NaN, the reduction's identity, or the type's
/// extreme. This is the one of those that most of the empty bins of `observed` hold, or else the reduction's
/// usual one.
[[nodiscard]] double emptyValueOf(const ObservedArray& observed, Reduce reduce,
                                  const std::function<bool(std::size_t bin)>& isEmpty);

} // namespace segscope
