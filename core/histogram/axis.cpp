#include "core/histogram/axis.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace segscope {

namespace {

double justAbove(double edge) {
    return std::nextafter(edge, std::numeric_limits<double>::infinity());
}

} // namespace

UniformAxis::UniformAxis(Interval interval, std::uint32_t bins, char name)
    : interval_(interval), bins_(bins) {
    const auto refusal = [&](std::string_view cause) {
        return InputError(std::format("the {} range {} to {} {}", name, interval.lo, interval.hi, cause),
                          "range");
    };
    if (bins == 0) {
        throw InputError(std::format("the {} axis needs at least one bin", name), "bins");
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

std::vector<double> UniformAxis::edges() const {
    std::vector<double> all(bins_ + 1);
    for (std::uint32_t i = 0; i <= bins_; ++i) {
        all[i] = edge(i);
    }
    return all;
}

double UniformAxis::threshold(std::uint32_t i, LastBin last) const {
    return i == bins_ && last == LastBin::Closed ? justAbove(edge(i)) : edge(i);
}

LowerBoundAxis::LowerBoundAxis(std::vector<double> edges, std::uint32_t bins)
    : edges_(std::move(edges)), bins_(bins) {
    if (edges_.empty() || !std::ranges::all_of(edges_, [](double edge) { return std::isfinite(edge); }) ||
        !std::ranges::is_sorted(edges_)) {
        throw InputError("a lower bound needs at least one edge, all finite and in increasing order");
    }
    if (edges_.size() >= bins) {
        throw InputError(std::format("{} need {}, and there are {}", counted(edges_.size(), "edge"),
                                     counted(edges_.size() + 1, "segment"), grouped(bins)));
    }
}

double LowerBoundAxis::threshold(std::uint32_t i, LastBin /*last*/) const {
    if (i == 0) {
        return std::numeric_limits<double>::lowest();
    }
    return i <= edges_.size() ? justAbove(edges_[i - 1]) : std::numeric_limits<double>::infinity();
}

AxisLine LowerBoundAxis::line() const {
    const double step =
        (edges_.back() - edges_.front()) / static_cast<double>(std::max<std::size_t>(edges_.size() - 1, 1));
    return std::isnormal(step) ? AxisLine{.origin = edges_.front() - step, .scale = 1 / step} : AxisLine{};
}

} // namespace segscope
