#include "core/cpu/locator.h"

#include "core/cpu/locate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace segscope::cpu {
namespace {

template <class T>
T justBelow(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::nextafter(value, std::numeric_limits<T>::lowest());
    } else {
        return value - 1;
    }
}

/// How far from a whole number a position can be and yet on the wrong side of it. Position never
/// decreases with the value, so measuring it on both sides of every threshold bounds it everywhere.
template <class T>
double marginOf(const Thresholds<T>& thresholds) {
    using Real = Thresholds<T>::Real;
    constexpr auto countableInQuarters = std::uint64_t{1} << (std::numeric_limits<Real>::digits - 3U);
    if (thresholds.scale <= 0 || thresholds.values.size() > countableInQuarters) {
        return std::numeric_limits<double>::infinity();
    }
    // No sample reaches a threshold at the top of the lattice, or at infinity.
    constexpr T unreached =
        std::is_floating_point_v<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
    Real margin = 0;
    for (std::size_t i = 0; i < thresholds.values.size(); ++i) {
        const T threshold = thresholds.values[i];
        if (threshold != unreached) {
            margin = std::max(margin, static_cast<Real>(i) - thresholds.position(threshold));
        }
        if (threshold != std::numeric_limits<T>::lowest()) {
            margin = std::max(margin, thresholds.position(justBelow(threshold)) - static_cast<Real>(i));
        }
    }
    return margin;
}

template <class T>
void findSlots(const T* values, const Thresholds<T>& thresholds, double margin, Block<std::int32_t>& slots) {
    if (margin <= maxMargin) {
        slotsByLine(values, thresholds, margin, slots);
        return;
    }
    // Uneven edges, or more of them than a float can count.
    std::transform(values, values + blockRows, slots.begin(), [&](T value) {
        const auto passed = std::ranges::upper_bound(thresholds.values, value) - thresholds.values.begin();
        return std::isfinite(value) ? static_cast<std::int32_t>(passed) : notFiniteSlot;
    });
}

} // namespace

template <class T>
Locator<T>::Locator(GridThresholds<T> thresholds, Shape shape)
    : thresholds_(std::move(thresholds)),
      shape_(shape),
      marginX_(marginOf(thresholds_.x)),
      marginY_(thresholds_.y ? marginOf(*thresholds_.y) : 0) {}

template <class T>
void Locator<T>::locate(const T* x, const T* y, Block<std::uint32_t>& ids) const {
    Block<std::int32_t> slotsX;
    findSlots(x, thresholds_.x, marginX_, slotsX);
    if (!thresholds_.y) {
        std::ranges::transform(
            slotsX, ids.begin(), [notFinite = skippedId(shape_.bins(), Skip::NotFinite)](auto slot) {
                return slot == notFiniteSlot ? notFinite : static_cast<std::uint32_t>(slot);
            });
        return;
    }
    Block<std::int32_t> slotsY;
    findSlots(y, *thresholds_.y, marginY_, slotsY);
    combineSlots(slotsX, slotsY, shape_, ids);
}

template class Locator<std::int32_t>;
template class Locator<float>;
template class Locator<double>;

} // namespace segscope::cpu
