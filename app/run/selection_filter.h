#pragma once

#include "app/run/selection.h"

namespace segscope {

/// An expression that is true of the selected rows, for the points of a file. A box's ends get the fewest
/// digits that keep the very same rows of both data sets, which takes a reading of the points.
[[nodiscard]] std::string filterFor(const RunResult& result, const Selection& selection,
                                    const Progress& progress);

} // namespace segscope
