#include "core/data/source.h"

#include "core/cpu/extent.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <cmath>
#include <format>
#include <limits>

namespace segscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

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

Range defaultRangeOf(const GeneratedChunk& samples, const Progress& /*progress*/) {
    return samples.gaussian.defaultRange();
}

template <class T>
Range defaultRangeOf(const StoredChunk<T>& points, const Progress& progress) {
    const Range extent = cpu::extentOf(points, progress);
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

Range Source::defaultRange(const Progress& progress) const {
    return visit([&](const auto& all) { return defaultRangeOf(all, progress); });
}

std::optional<ValueStatistics> Source::weightStatistics(const Progress& progress,
                                                        const cpu::Options& options) const {
    const std::optional<Values> values = weights();
    return values ? std::optional(ValueStatistics(*values, progress, options)) : std::nullopt;
}

bool Source::xAlone() const {
    return visit([](const auto& all) {
        if constexpr (requires { all.y; }) {
            return all.y.stride == 0;
        } else {
            return false;
        }
    });
}

} // namespace segscope
