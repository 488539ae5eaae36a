#include "core/source.h"

#include "core/error.h"
#include "core/text.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <cmath>
#include <format>
#include <limits>

namespace segscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Interval joined(Interval a, Interval b) {
    return {.lo = std::min(a.lo, b.lo), .hi = std::max(a.hi, b.hi)};
}

Range joined(Range a, Range b) {
    return {.x = joined(a.x, b.x), .y = joined(a.y, b.y)};
}

Interval widened(Interval extent) {
    if (extent.lo > extent.hi) {
        return {.lo = 0, .hi = 1};
    }
    if (extent.lo < extent.hi) {
        return extent;
    }
    const Interval wider{.lo = extent.lo - 0.5, .hi = extent.hi + 0.5};
    // Past 2^53 half a unit is lost in rounding.
    return wider.lo < wider.hi ? wider
                               : Interval{.lo = std::nextafter(extent.lo, -infinity),
                                          .hi = std::nextafter(extent.hi, infinity)};
}

Range defaultRangeOf(const GeneratedChunk& samples) {
    return samples.gaussian.defaultRange();
}

template <class T>
Range defaultRangeOf(const StoredChunk<T>& points) {
    const Interval none{.lo = infinity, .hi = -infinity};
    const Range extent = tbb::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, points.rows, 1U << 16U), Range{.x = none, .y = none},
        [&](const tbb::blocked_range<std::size_t>& rows, Range range) {
            for (std::size_t row = rows.begin(); row != rows.end(); ++row) {
                const double x = points.x[row];
                const double y = points.y[row];
                if (std::isfinite(x) && std::isfinite(y) &&
                    (!points.weight || std::isfinite((*points.weight)[row]))) {
                    range = joined(range, {.x = {.lo = x, .hi = x}, .y = {.lo = y, .hi = y}});
                }
            }
            return range;
        },
        [](Range a, Range b) { return joined(a, b); });
    return {.x = widened(extent.x), .y = widened(extent.y)};
}

} // namespace

Source::Source(const Gaussian& gaussian, std::uint64_t samples)
    : all_(GeneratedChunk{.gaussian = gaussian, .first = 0, .rows = samples}) {
    if (samples > maxSamples) {
        throw InputError(std::format("{} samples are past the limit of {} (10^12)", grouped(samples),
                                     grouped(maxSamples)));
    }
}

std::uint64_t Source::rows() const {
    return visit([](const auto& all) { return all.rows; });
}

std::optional<Values> Source::weights() const {
    return visit([](const auto& all) -> std::optional<Values> {
        if constexpr (requires { all.weight; }) {
            if (all.weight) {
                return all.weight->first(all.rows);
            }
        }
        return std::nullopt;
    });
}

Source Source::reducedBy(Reduce reduce) const {
    if (reduce != Reduce::Count && !weights()) {
        throw InputError(
            std::format("a {} needs weights: a file, and a column of it for --weight", nameOf(reduce)));
    }
    Source source = *this;
    source.reduce_ = reduce;
    return source;
}

Range Source::defaultRange() const {
    return visit([](const auto& all) { return defaultRangeOf(all); });
}

Source copyOfColumns(std::span<const Values> columns) {
    const auto copy = [&]<class T>() -> Source {
        return {numbersOf<T>(columns[0]), numbersOf<T>(columns[1]),
                columns.size() > 2 ? std::optional(numbersOf<T>(columns[2])) : std::nullopt};
    };
    const bool narrow = std::ranges::all_of(columns, [](const Values& column) {
        return column.type == ElementType::Float16 || column.type == ElementType::Float32;
    });
    return narrow ? copy.operator()<float>() : copy.operator()<double>();
}

} // namespace segscope
