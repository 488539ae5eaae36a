#pragma once

#include "core/data/source.h"
#include "core/histogram/binning.h"

#include <type_traits>
#include <vector>

namespace segscope {

/// One axis's float64 thresholds carried into the samples' own type T (float, double, or int32 lattice
/// steps), so that no sample is ever converted. A sample's *slot* is the number of thresholds at or below it:
/// slot 0 is below the range, slot i + 1 is bin i, and the last slot is above the range.
template <class T>
struct Thresholds {
    using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;

    /// Never decreasing. An edge that no T reaches is infinity, or the largest int32.
    std::vector<T> values;

    /// A straight line through the thresholds: `position` is near i at threshold i.
    Real origin = 0;
    Real scale = 0;
    Real offset = 0;
    bool uniform = true; ///< the axis has equal bins

    [[nodiscard]] Real position(T value) const {
        return (static_cast<Real>(value) - origin) * scale + offset;
    }
};

/// One for each axis.
template <class T>
using GridThresholds = std::vector<Thresholds<T>>;

[[nodiscard]] GridThresholds<std::int32_t>
thresholdsFor(const GeneratedChunk& samples, const Binning& binning, LastBin last = LastBin::Closed);

template <class T>
[[nodiscard]] GridThresholds<T> thresholdsFor(const StoredChunk<T>& points, const Binning& binning,
                                              LastBin last = LastBin::Closed);

} // namespace segscope
