#include "core/histogram/axis.h"

#include "core/data/shape.h"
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

EdgesAxis::EdgesAxis(std::vector<double> edges, bool geometric) : geometric_(geometric) {
    if (edges.size() < 2 || edges.size() > maxBins + 1) {
        throw InputError(std::format("there {} {}, and an axis takes from 2 to 2^26 + 1",
                                     edges.size() == 1 ? "is" : "are", counted(edges.size(), "edge")));
    }
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (!std::isfinite(edges[i]) || (geometric && edges[i] <= 0)) {
            throw InputError(std::format("edge {}, from 0, is {}, and must be finite{}", i, edges[i],
                                         geometric ? " and above 0" : ""));
        }
        if (i > 0 && edges[i] < edges[i - 1]) {
            throw InputError(
                std::format("the edges must increase, and {} follows {}", edges[i], edges[i - 1]));
        }
    }
    std::ignore = UniformAxis({.lo = edges.front(), .hi = edges.back()}, 1);
    edges_ = std::make_shared<const std::vector<double>>(std::move(edges));
}

EdgesAxis EdgesAxis::geometric(Interval interval, std::uint32_t bins, char name) {
    std::ignore = UniformAxis(interval, 1, name);
    if (interval.lo <= 0) {
        throw InputError(std::format("the {} range {} to {} must lie above 0 on a logarithmic axis", name,
                                     interval.lo, interval.hi),
                         "range");
    }
    const double first = std::log10(interval.lo);
    const double step = (std::log10(interval.hi) - first) / bins;
    std::vector edges(bins + std::size_t{1}, interval.lo);
    for (std::uint32_t i = 1; i < bins; ++i) {
        edges[i] = std::clamp(std::pow(10.0, i * step + first), edges[i - 1], interval.hi);
    }
    edges.back() = interval.hi;
    return EdgesAxis(std::move(edges), /*geometric=*/true);
}

double EdgesAxis::threshold(std::uint32_t i, LastBin last) const {
    return i == bins() && last == LastBin::Closed ? justAbove(edge(i)) : edge(i);
}

IntegerAxis::IntegerAxis(std::int64_t first, std::uint32_t bins, Categories categories)
    : first_(first),
      spans_({.lo = static_cast<double>(first) - 0.5, .hi = static_cast<double>(first) + bins - 0.5}, bins),
      categories_(std::move(categories)) {
    if (first < -farthest || first > farthest ||
        (categories_ && (first < 0 || first + bins > std::ssize(*categories_)))) {
        throw InputError("an axis of whole numbers reaches no further than 2^51, or its last category",
                         "range");
    }
}

std::string IntegerAxis::nameOf(std::uint32_t bin) const {
    return categories_ ? (*categories_)[static_cast<std::size_t>(first_ + bin)]
                       : std::to_string(first_ + bin);
}

bool IntegerAxis::operator==(const IntegerAxis& other) const {
    return spans_ == other.spans_ && (categories_ && other.categories_ ? *categories_ == *other.categories_
                                                                       : categories_ == other.categories_);
}

std::vector<double> Axis::edges() const {
    std::vector<double> all(bins() + std::size_t{1});
    for (std::uint32_t i = 0; i < all.size(); ++i) {
        all[i] = edge(i);
    }
    return all;
}

} // namespace segscope
