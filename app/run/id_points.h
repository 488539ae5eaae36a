#pragma once

#include "app/run/result.h"

namespace segscope {

/// Segment ids as points on a grid of rows × columns, so that both engines and every kernel can sum them.
struct IdPoints {
    /// Reads the arrays. Throws InputError.
    IdPoints(io::FileOpener& files, const IdsSpec& spec);

    /// Puts a result for the points back in terms of ids.
    void restate(Result& result) const;

    diagnosis::Rows rows;
    PlaneBinning binning{{}, {1, 1}};
    Source points{std::vector<double>(), std::vector<double>()};
};

} // namespace segscope
