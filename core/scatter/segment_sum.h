#pragma once

#include "core/scatter/operation.h"

/// Segment sums of arrays as people have them: ids of any type, some of them out of range, with any data or
/// none.
namespace segscope::ops {

/// Pairs ids with their data, which may have a row of values for each. With no data, or a scalar, every id
/// has the same value. Throws InputError for an id that is a fraction.
[[nodiscard]] SegmentArrays pairArrays(const Array& ids, const std::optional<Array>& data);

/// The reference for an audit. Results are float64, or int64 for integers unless they are means, and a value
/// that is not finite spoils its own segment. Throws InputError where `layout` does not hold the sums.
[[nodiscard]] Operation planSegmentSum(const SegmentArrays& arrays, std::uint64_t segments,
                                       const std::optional<Shape>& layout = {});

/// The same sums by a heatmap's rules: they are float64 in the shape of `layout`, and a value that is not
/// finite is skipped. By default the layout is the squarest, and holds the largest id. Throws InputError
/// likewise, or where the arrays differ in length.
[[nodiscard]] Operation planSegmentHeatmap(SegmentArrays arrays, std::optional<std::uint64_t> segments,
                                           std::optional<Shape> layout);

} // namespace segscope::ops
