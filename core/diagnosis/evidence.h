#pragma once

#include "core/data/precision.h"
#include "core/diagnosis/rows.h"

namespace segscope::diagnosis {

/// All that a diagnosis may see: what went in, and what came out.
struct Evidence {
    Rows rows;
    std::vector<double> observed;              ///< one for each bin of the rows' extent
    Shape shape{1, 1};                         ///< the observed bins as a picture
    Precision precision = precisions::float64; ///< of the observed type
    std::optional<Precision> accumulator{};    ///< what the program claims to add in, if not that
    bool integers = false;                     ///< the observed type is one of those
    OutputOrder order{};                       ///< how the user knows the bins
                                               /// What the user allows in any case.
    double relative = 0;
    double absolute = 0;
};

} // namespace segscope::diagnosis
