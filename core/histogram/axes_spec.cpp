#include "core/histogram/axes_spec.h"

#include "core/cpu/extent.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <cmath>
#include <format>

namespace segscope {
namespace {

constexpr std::string_view forOneAxis = "For a histogram of x alone, add " PARAMETER("y none");

/// The extent of the points along each axis, which is found only if an axis needs it.
class Extents {
public:
    Extents(std::span<const Source> sets, const Progress& progress) : sets_(sets), progress_(progress) {}

    [[nodiscard]] Interval along(std::size_t axis) {
        for (const Source& points : found_ ? std::span<const Source>() : sets_) {
            for (std::size_t i = 0; const Interval& own : points.extent(progress_)) {
                all_[i] = {.lo = std::min(all_[i].lo, own.lo), .hi = std::max(all_[i].hi, own.hi)};
                ++i;
            }
        }
        found_ = true;
        return all_[axis];
    }

    /// Of the values above 0.
    [[nodiscard]] Interval positive(std::size_t axis, char name) {
        Interval extent = along(axis);
        if (extent.lo > extent.hi) {
            return {.lo = 1, .hi = 10};
        }
        if (extent.hi <= 0 || (extent.lo <= 0 && sets_[0].generated() != nullptr)) {
            throw InputError(
                std::format("the {} values run from {} to {}, and a logarithmic axis needs a range above 0",
                            name, extent.lo, extent.hi));
        }
        if (extent.lo <= 0) {
            extent.lo = extent.hi;
            for (const Source& points : sets_) {
                extent.lo = std::min(extent.lo, cpu::leastPositive(points, axis, progress_));
            }
        }
        return extent.lo < extent.hi ? extent : Interval{.lo = extent.lo / 2, .hi = extent.hi * 2};
    }

private:
    std::span<const Source> sets_;
    const Progress& progress_;
    std::array<Interval, maxAxes> all_{emptyExtent, emptyExtent};
    bool found_ = false;
};

/// For the whole numbers from `ends.lo` to `ends.hi`.
Axis integerAxis(Interval ends, char name, const Categories& categories = {}) {
    if (ends.lo > ends.hi) {
        throw InputError(
            std::format("the {} range holds no {}", name, categories ? "category" : "whole number"));
    }
    const double count = ends.hi - ends.lo + 1;
    if (count > static_cast<double>(maxBins) ||
        std::abs(ends.lo) > static_cast<double>(IntegerAxis::farthest)) {
        throw InputError(
            std::format("the {} range {} to {} has too many whole numbers, or too large, for a bin "
                        "each; the limits are 2^26 of them, and 2^51",
                        name, ends.lo, ends.hi));
    }
    return IntegerAxis(static_cast<std::int64_t>(ends.lo), static_cast<std::uint32_t>(count), categories);
}

/// Each bin takes equally many multiples of the grain, or else some would stand out as stripes.
Axis grainedAxis(Interval range, std::uint32_t most, double grain, char name) {
    const double first = std::ceil(range.lo / grain);
    const double count = std::floor(range.hi / grain) - first + 1;
    if (count < 1 || std::abs(first) + count > static_cast<double>(IntegerAxis::farthest) / grain) {
        return UniformAxis(widened(range), most, name);
    }
    const double width = std::ceil(count / most);
    if (width == 1 && grain == 1) {
        return integerAxis({.lo = first, .hi = first + count - 1}, name);
    }
    const double bins = std::ceil(count / width);
    // A day starts at its midnight, and a number lies in the middle of its span.
    const double start = grain == 1 ? first - 0.5 : first * grain;
    return UniformAxis({.lo = start, .hi = start + bins * width * grain}, static_cast<std::uint32_t>(bins),
                       name);
}

Axis categoryAxis(const Categories& categories, const std::optional<Interval>& range, bool zoomed,
                  char name) {
    const auto last = static_cast<double>(categories->size()) - 1;
    Interval ends{.lo = range ? std::max(std::ceil(range->lo), 0.0) : 0,
                  .hi = range ? std::min(std::floor(range->hi), last) : last};
    if (zoomed && ends.lo > ends.hi) {
        ends.lo = ends.hi = std::clamp(ends.hi, 0.0, last);
    }
    return integerAxis(ends, name, categories);
}

Axis axisOf(const AxesSpec& spec, std::size_t index, std::uint32_t bins, const std::optional<Interval>& range,
            Extents& extents) {
    const AxisSpec& axis = spec.along[index];
    const char name = "xy"[index];
    const AxisKind kind = axis.kind.value_or(AxisKind::Linear);
    if (axis.categories) {
        return categoryAxis(axis.categories, range, spec.zoom.has_value(), name);
    }
    if (kind == AxisKind::Category) {
        throw InputError(std::format("only a column of a file can have categories along {}", name));
    }
    if (!axis.edges.empty()) {
        return EdgesAxis(axis.edges, kind == AxisKind::Log);
    }
    if (kind == AxisKind::Log) {
        return EdgesAxis::geometric(range ? *range : extents.positive(index, name), bins, name);
    }
    Interval ends = range ? *range : extents.along(index);
    if (range && (kind != AxisKind::Integer || ends.lo != ends.hi)) {
        std::ignore = UniformAxis(ends, 1, name);
    } else if (ends.lo > ends.hi) {
        ends = widened(ends);
    }
    if (kind == AxisKind::Integer) {
        const Interval within{.lo = std::ceil(ends.lo), .hi = std::floor(ends.hi)};
        const Interval nearest{.lo = std::floor(ends.lo + 0.5), .hi = std::floor(ends.hi + 0.5)};
        return integerAxis(!range || (spec.zoom && within.lo > within.hi) ? nearest : within, name);
    }
    return kind == AxisKind::Auto && axis.grain > 0 ? grainedAxis(ends, bins, axis.grain, name)
                                                    : UniformAxis(widened(ends), bins, name);
}

/// Whether the count of bins that was asked for has a say.
bool takesBins(const AxisSpec& axis) {
    return !axis.categories && axis.edges.empty() && axis.kind != AxisKind::Integer;
}

Shape askedShape(const AxesSpec& spec, std::size_t axes) {
    Dimensions bins = spec.bins.empty() ? AxesSpec{}.bins : spec.bins;
    bins.resize(axes, bins.front());
    for (std::size_t axis = 0; axis < axes; ++axis) {
        bins[axis] = takesBins(spec.along[axis]) ? bins[axis] : 1;
    }
    if (spec.bins.size() == 1 && bins.front() <= maxBins && elementCount(bins) > maxBins) {
        throw InputError(
            std::format(
                PARAMETER("bins") ": a grid of {0} × {0} bins is past the limit of {1} (2^26) in all. {2}",
                grouped(bins.front()), grouped(maxBins), forOneAxis),
            "bins");
    }
    return Shape::of(bins);
}

} // namespace

AxesSpec planeSpec(Shape shape, const std::optional<Range>& range) {
    return {.bins = shape.dimensions(), .range = range ? AxisRanges{range->x, range->y} : AxisRanges()};
}

Binning binningOf(const AxesSpec& spec, std::span<const Source> sets, const Progress& progress) {
    const std::size_t count = sets.front().axes();
    if (!spec.range.empty() && spec.range.size() < count) {
        throw InputError(
            std::format(PARAMETER("range") " has two numbers, and a heatmap needs four: X0,X1,Y0,Y1. {}",
                        forOneAxis),
            "range");
    }
    const Shape shape = askedShape(spec, count);
    AxisRanges ranges = spec.zoom ? AxisRanges{spec.zoom->x, spec.zoom->y} : spec.range;
    ranges.resize(count);

    Extents extents(sets, progress);
    std::vector<Axis> axes;
    for (std::size_t axis = 0; axis < count; ++axis) {
        try {
            axes.push_back(axisOf(spec, axis, axis == 0 ? shape.nx() : shape.ny(), ranges[axis], extents));
        } catch (const InputError& error) {
            const bool ownRange = !ranges[axis] && spec.along[axis].edges.empty() &&
                                  spec.along[axis].kind != AxisKind::Category;
            throw InputError(
                error.what() +
                    std::string(ownRange
                                    ? ". That is the data's own range; give another with " PARAMETER("range")
                                    : ""),
                "range");
        }
    }
    return Binning(std::move(axes));
}

} // namespace segscope
