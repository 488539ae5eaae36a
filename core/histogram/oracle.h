#pragma once

#include "core/data/source.h"
#include "core/histogram/binning.h"
#include "core/sum/answer.h"

namespace segscope {

/// The histogram by its definition, one float64 point at a time. It is slow, and shares no search or
/// counter with the engines, so that the tests and the self-test can judge both by it.
[[nodiscard]] Answer binByOracle(const Source& source, const Binning& binning);

} // namespace segscope
