#include "core/histogram/binning.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {

Binning::Binning(std::vector<Axis> axes, const std::optional<Dimensions>& shape)
    : axes_(std::make_shared<const std::vector<Axis>>(std::move(axes))),
      extent_(axes_->at(0).bins(), axes_->size() > 1 ? axes_->back().bins() : 1),
      shape_(extent_.dimensions()) {
    shape_.resize(axes_->size());
    shape_ = shape.value_or(shape_);
    if (axes_->size() > maxAxes || elementCount(shape_) != extent_.bins()) {
        throw InputError(std::format("the axes do not fill an array of shape {}", formatShape(shape_)));
    }
}

Binning::Binning(Range range, Shape shape)
    : Binning({UniformAxis(range.x, shape.nx(), 'x'), UniformAxis(range.y, shape.ny(), 'y')}) {}

std::vector<UniformAxis> Binning::uniformAxes() const {
    std::vector<UniformAxis> uniform;
    for (const Axis& axis : axes()) {
        if (axis.uniform() == nullptr) {
            return {};
        }
        uniform.push_back(*axis.uniform());
    }
    return uniform;
}

AxesSpec planeSpec(Shape shape, const std::optional<Range>& range) {
    return {.bins = shape.dimensions(),
            .range = range ? std::vector{range->x, range->y} : std::vector<Interval>()};
}

Binning binningOf(const AxesSpec& spec, const Source& points, const Progress& progress) {
    constexpr std::string_view oneAxis = "For a histogram of x alone, add " PARAMETER("y none");
    if (!spec.range.empty() && spec.range.size() < points.axes()) {
        throw InputError(
            std::format(PARAMETER("range") " has two numbers, and a heatmap needs four: X0,X1,Y0,Y1. {}",
                        oneAxis),
            "range");
    }
    Dimensions bins = spec.bins.empty() ? AxesSpec{}.bins : spec.bins;
    bins.resize(points.axes(), bins.front());
    if (spec.bins.size() == 1 && bins.front() <= maxBins && elementCount(bins) > maxBins) {
        throw InputError(
            std::format(
                PARAMETER("bins") ": a grid of {0} × {0} bins is past the limit of {1} (2^26) in all. {2}",
                grouped(bins.front()), grouped(maxBins), oneAxis),
            "bins");
    }
    const Shape shape = Shape::of(bins);
    const std::vector<Interval> range = spec.range.empty() ? points.defaultRange(progress) : spec.range;
    std::vector<Axis> axes;
    try {
        for (std::size_t axis = 0; axis < bins.size(); ++axis) {
            axes.emplace_back(UniformAxis(range[axis], axis == 0 ? shape.nx() : shape.ny(), "xy"[axis]));
        }
    } catch (const InputError& error) {
        throw InputError(
            error.what() +
                std::string(spec.range.empty()
                                ? ". That is the data's own range; give another with " PARAMETER("range")
                                : ""),
            "range");
    }
    return Binning(std::move(axes));
}

} // namespace segscope
