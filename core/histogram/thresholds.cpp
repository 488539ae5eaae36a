#include "core/histogram/thresholds.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace segscope {
namespace {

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

template <class Coding>
auto carry(const Coding& coding, const Axis& axis, LastBin last) {
    using T = Coding::Value;
    using Real = Thresholds<T>::Real;
    Thresholds<T> thresholds{.values = std::vector<T>(axis.bins() + 1), .uniform = axis.uniform() != nullptr};
    for (std::uint32_t i = 0; i <= axis.bins(); ++i) {
        thresholds.values[i] = coding.firstAtLeast(axis.threshold(i, last));
    }

    // The origin is a value of T near the line's own, so that subtracting it cancels exactly.
    const AxisLine line = axis.line();
    thresholds.origin = saturated<Real>(coding.firstAtLeast(line.origin));
    const double offset = (coding.meaning(saturated<T>(thresholds.origin)) - line.origin) * line.scale;
    if (std::isfinite(line.scale) && std::isfinite(offset)) {
        thresholds.scale = saturated<Real>(line.scale * coding.unit());
        thresholds.offset = saturated<Real>(offset);
    }
    return thresholds;
}

template <class Coding>
GridThresholds<typename Coding::Value> carry(const Coding& x, const Coding& y, const Binning& binning,
                                             LastBin last) {
    GridThresholds<typename Coding::Value> all;
    for (const Axis& axis : binning.axes()) {
        all.push_back(carry(all.empty() ? x : y, axis, last));
    }
    return all;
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
