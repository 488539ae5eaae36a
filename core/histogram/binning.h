#pragma once

#include "core/histogram/axis.h"
#include "core/histogram/grid.h"

#include <variant>
#include <vector>

namespace segscope {

/// A 2D histogram: a point's bin is its place on two axes.
struct PlaneBinning {
    PlaneBinning(Range range, Shape shape) : x(range.x, shape.nx(), 'x'), y(range.y, shape.ny(), 'y') {}

    [[nodiscard]] Shape shape() const { return {x.bins(), y.bins()}; }

    Axis x;
    Axis y;
};

/// A segment sum: a point's id is the index of the first edge that is at least its x, and y is unused.
/// The segments are shown folded into a grid.
class LowerBoundBinning {
public:
    /// Throws InputError unless the edges are finite and sorted, and every id has a segment.
    LowerBoundBinning(std::vector<double> edges, Shape shape);

    [[nodiscard]] const std::vector<double>& edges() const { return edges_; }
    [[nodiscard]] Shape shape() const { return shape_; }

private:
    std::vector<double> edges_;
    Shape shape_;
};

/// The rule that gives each point its bin.
using Binning = std::variant<PlaneBinning, LowerBoundBinning>;

[[nodiscard]] Shape shapeOf(const Binning& binning);

} // namespace segscope
