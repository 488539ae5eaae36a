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

std::vector<Axis> Binning::spanAxes() const {
    return std::ranges::all_of(*axes_, &Axis::hasSpans) ? *axes_ : std::vector<Axis>();
}

} // namespace segscope
