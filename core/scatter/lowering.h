#pragma once

#include "core/scatter/arguments.h"

/// Turns any scatter into ids and rows of data: along any axis, by CSR offsets or N-D indices, with a gather
/// or factors. All of these throw InputError.
namespace segscope::ops {

/// The number of segments is in the result's `order`. `output` is the shape that the scatter fills.
[[nodiscard]] SegmentArrays lower(const Arguments& arguments, const Dimensions& output);

/// Where no output tells it: the shape of the initial output, or else the data's with a length of `segments`
/// along the reduced axis.
[[nodiscard]] Dimensions outputShapeOf(const Arguments& arguments);

/// The first id or index that is out of range, as "ids[3] = 12", or nothing.
[[nodiscard]] std::string firstBadIndexOf(const Arguments& arguments, const SegmentArrays& arrays);

} // namespace segscope::ops
