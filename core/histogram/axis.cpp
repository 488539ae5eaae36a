#include "core/histogram/axis.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <cmath>
#include <format>

namespace segscope {

Axis::Axis(Interval interval, std::uint32_t bins, char name) : interval_(interval), bins_(bins) {
    const auto refusal = [&](std::string_view cause) {
        return InputError(std::format("the {} range {} to {} {}", name, interval.lo, interval.hi, cause));
    };
    if (bins == 0) {
        throw InputError(std::format("the {} axis needs at least one bin", name));
    }
    if (!std::isfinite(interval.lo) || !std::isfinite(interval.hi)) {
        throw refusal("is not finite");
    }
    if (interval.lo > interval.hi) {
        throw refusal("is reversed: the lower limit comes first");
    }
    if (interval.lo == interval.hi) {
        throw refusal("is empty: the upper limit must be above the lower");
    }
    step_ = (interval.hi - interval.lo) / bins;
    if (std::isinf(step_)) {
        throw refusal("is too wide: its length overflows float64");
    }
    if (!std::isnormal(step_)) {
        throw refusal("is too narrow for " + counted(bins, "bin"));
    }
}

} // namespace segscope
