#include "core/histogram/thresholds.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace segscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// `value` as a T, or T's nearest limit where it is out of range.
template <class T>
T saturated(double value) {
    return static_cast<T>(
        std::clamp<double>(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
}

/// Coordinates that are stored as what they mean.
template <class T>
struct FloatCoding {
    using Value = T;

    [[nodiscard]] static double meaning(T value) { return value; }
    [[nodiscard]] static double unit() { return 1; }

    [[nodiscard]] static T firstAtLeast(double edge) {
        const T nearest = saturated<T>(edge);
        return nearest >= edge ? nearest : std::nextafter(nearest, std::numeric_limits<T>::infinity());
    }
};

struct LatticeCoding {
    using Value = std::int32_t;

    Lattice lattice;

    [[nodiscard]] double meaning(Value steps) const { return lattice.value(steps); }
    [[nodiscard]] double unit() const { return lattice.sigma * Lattice::step; }

    [[nodiscard]] Value firstAtLeast(double edge) const {
        std::int64_t lo = std::numeric_limits<Value>::min();
        std::int64_t hi = std::numeric_limits<Value>::max();
        const auto narrow = [&](std::int64_t probe) {
            if (meaning(static_cast<Value>(probe)) >= edge) {
                hi = probe;
            } else {
                lo = probe + 1;
            }
        };
        // Two probes beside the estimate nearly always settle it; bisection serves where rounding misleads.
        const std::int64_t estimate =
            saturated<Value>(std::ceil((edge - lattice.mean) / lattice.sigma / Lattice::step));
        for (const std::int64_t probe : {estimate - 1, estimate}) {
            if (lo <= probe && probe < hi) {
                narrow(probe);
            }
        }
        while (lo < hi) {
            narrow(lo + (hi - lo) / 2);
        }
        return static_cast<Value>(lo);
    }
};

double justAbove(double edge) {
    return std::nextafter(edge, infinity);
}

/// `edge(i)` is the smallest float64 that has passed threshold i.
template <class Coding>
auto carry(const Coding& coding, std::uint32_t count, const auto& edge) {
    using T = Coding::Value;
    using Real = Thresholds<T>::Real;

    Thresholds<T> thresholds;
    thresholds.values.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        thresholds.values[i] = coding.firstAtLeast(edge(i));
    }

    // The origin is a value of T near the first edge, so that subtracting it cancels exactly.
    thresholds.origin = saturated<Real>(thresholds.values.front());
    const double perMeaning = (count - 1) / (edge(count - 1) - edge(0));
    const double offset = (coding.meaning(saturated<T>(thresholds.origin)) - edge(0)) * perMeaning;
    if (std::isfinite(perMeaning) && std::isfinite(offset)) {
        thresholds.scale = saturated<Real>(perMeaning * coding.unit());
        thresholds.offset = saturated<Real>(offset);
    }
    return thresholds;
}

template <class Coding>
GridThresholds<typename Coding::Value> carry(const Coding& x, const Coding& y, const Binning& binning,
                                             LastBin last) {
    if (const auto* rule = std::get_if<LowerBoundBinning>(&binning)) {
        const auto edge = [&](std::uint32_t i) { return justAbove(rule->edges()[i]); };
        return {.x = carry(x, static_cast<std::uint32_t>(rule->edges().size()), edge), .y = std::nullopt};
    }
    const auto along = [last](const Coding& coding, const Axis& axis) {
        // The last bin is closed, so its upper edge is passed only by what lies above it.
        const auto edge = [&](std::uint32_t i) {
            return i == axis.bins() && last == LastBin::Closed ? justAbove(axis.edge(i)) : axis.edge(i);
        };
        return carry(coding, axis.bins() + 1, edge);
    };
    const auto& plane = std::get<PlaneBinning>(binning);
    return {.x = along(x, plane.x), .y = along(y, plane.y)};
}

} // namespace

GridThresholds<std::int32_t> thresholdsFor(const GeneratedChunk& samples, const Binning& binning,
                                           LastBin last) {
    return carry(LatticeCoding{samples.gaussian.latticeX()}, LatticeCoding{samples.gaussian.latticeY()},
                 binning, last);
}

template <class T>
GridThresholds<T> thresholdsFor(const StoredChunk<T>& /*points*/, const Binning& binning, LastBin last) {
    return carry(FloatCoding<T>{}, FloatCoding<T>{}, binning, last);
}

template GridThresholds<float> thresholdsFor(const StoredChunk<float>&, const Binning&, LastBin);
template GridThresholds<double> thresholdsFor(const StoredChunk<double>&, const Binning&, LastBin);

} // namespace segscope
