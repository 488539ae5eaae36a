#pragma once

#include "core/diagnosis/rows.h"
#include "core/histogram/histogram.h"

namespace segscope::audit {

/// Pairs ids with their data, which may have a row of values for each. With no data, or a scalar, every id
/// has the same value. Throws InputError for an id that is a fraction.
[[nodiscard]] diagnosis::SegmentArrays pairArrays(const Array& ids, const std::optional<Array>& data);

/// The exact reference for `segmentRows`, laid out as `shape`. Ids outside the segments are dropped and
/// counted, and a value that is not finite spoils its own segment.
[[nodiscard]] Histogram sumSegments(const diagnosis::Rows& rows, Shape shape,
                                    const Progress& progress = ignoreProgress);

/// The squarest grid of this many bins.
[[nodiscard]] Shape folded(std::uint64_t bins);

} // namespace segscope::audit
