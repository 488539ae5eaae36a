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
    /// Empty unless every axis is uniform.
    [[nodiscard]] std::vector<UniformAxis> uniformAxes() const;
    /// The bins along each axis.
    [[nodiscard]] Shape extent() const { return extent_; }
    [[nodiscard]] const Dimensions& shape() const { return shape_; }

    bool operator==(const Binning& other) const { return *axes_ == *other.axes_ && shape_ == other.shape_; }

private:
    std::shared_ptr<const std::vector<Axis>> axes_;
    Shape extent_;
    Dimensions shape_;
};

/// Uniform axes, as a user asks for them before it is known how many the points have. Entries past that
/// number are not used.
struct AxesSpec {
    Dimensions bins{256, 256}; ///< one count serves every axis; with none, an audit takes the observed shape
    std::vector<Interval> range{}; ///< with none, the points' default range

    bool operator==(const AxesSpec&) const = default;
};

[[nodiscard]] AxesSpec planeSpec(Shape shape, const std::optional<Range>& range = {});

/// Throws InputError.
[[nodiscard]] Binning binningOf(const AxesSpec& spec, const Source& points,
                                const Progress& progress = ignoreProgress);

} // namespace segscope
