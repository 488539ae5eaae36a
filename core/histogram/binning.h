#pragma once

#include "core/data/shape.h"
#include "core/data/source.h"
#include "core/histogram/axis.h"

namespace segscope {

/// The rule that gives each point its bin: an axis for x, and perhaps one for y. Bins are numbered in C
/// order.
class Binning {
public:
    /// With a `shape`, the result is an array of that shape and not of the axes' own. Throws InputError past
    /// `maxBins`.
    explicit Binning(std::vector<Axis> axes, const std::optional<Dimensions>& shape = {});
    Binning(Range range, Shape shape);

    [[nodiscard]] std::span<const Axis> axes() const { return *axes_; }
    /// The same, or none where the bins are ids.
    [[nodiscard]] std::vector<Axis> spanAxes() const;
    /// The bins along each axis.
    [[nodiscard]] Shape extent() const { return extent_; }
    [[nodiscard]] const Dimensions& shape() const { return shape_; }

    bool operator==(const Binning& other) const { return *axes_ == *other.axes_ && shape_ == other.shape_; }

private:
    std::shared_ptr<const std::vector<Axis>> axes_;
    Shape extent_;
    Dimensions shape_;
};

} // namespace segscope
