#pragma once

#include "core/data/source.h"

namespace segscope::cpu {

/// Each axis's minimum and maximum over the rows that are finite; with none, from infinity down to its
/// negative.
template <class T>
[[nodiscard]] std::vector<Interval> extentOf(const StoredChunk<T>& points, const Progress& progress);

/// The least value above 0 along one axis, over the same rows; with none, infinity. The points must be
/// stored.
[[nodiscard]] double leastPositive(const Source& points, std::size_t axis, const Progress& progress);

} // namespace segscope::cpu
