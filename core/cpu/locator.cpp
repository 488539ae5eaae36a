#include "core/cpu/locator.h"

#include <algorithm>
#include <bit>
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

/// Scaling by a power of two changes no rounding, so the margin still holds.
template <class T>
std::optional<FixedAxis<T>> fixedAxisOf(const Thresholds<T>& thresholds, double margin) {
    const auto bins = static_cast<std::uint32_t>(thresholds.values.size() - 1);
    const int bits = std::countl_zero(bins) - 2;
    FixedAxis<T> axis{.origin = thresholds.origin,
                      .scale = std::ldexp(thresholds.scale, bits),
                      .offset = std::ldexp(thresholds.offset, bits),
                      .fractionBits = bits,
                      .limit = bins << bits};
    if (margin > maxMargin || bits < 8 || !std::isfinite(axis.scale) || !std::isfinite(axis.offset)) {
        return std::nullopt;
    }
    axis.margin = static_cast<std::uint32_t>(std::ldexp(margin, bits)) + 2;
    axis.sureFraction = (1U << bits) - 2 * axis.margin;
    return axis;
}

/// For a finite value, on an axis whose margin is small.
template <class T>
std::size_t slotNearLine(T value, const Thresholds<T>& thresholds) {
    const std::vector<T>& edges = thresholds.values;
    auto slot = static_cast<std::size_t>(
        std::clamp<double>(thresholds.position(value) + 1, 0, static_cast<double>(edges.size())));
    while (slot > 0 && value < edges[slot - 1]) {
        --slot;
    }
    while (slot < edges.size() && value >= edges[slot]) {
        ++slot;
    }
    return slot;
}

template <class T>
void findSlots(const T* values, const Thresholds<T>& thresholds, double margin, Block<std::int32_t>& slots) {
    if (margin <= maxMargin) {
        slotsByLine(values, thresholds, margin, slots);
        return;
    }
    // Uneven edges, or more of them than a float can count. The line's guess is checked, and often right.
    const std::vector<T>& edges = thresholds.values;
    std::transform(values, values + blockRows, slots.begin(), [&](T value) {
        if (!std::isfinite(value)) {
            return notFiniteSlot;
        }
        const double position = thresholds.position(value);
        const bool inside = position >= 0 && position < static_cast<double>(edges.size() - 1);
        const auto guess = edges.begin() + (inside ? static_cast<std::ptrdiff_t>(position) : 0);
        const auto next =
            guess[0] <= value && value < guess[1] ? guess + 1 : std::ranges::upper_bound(edges, value);
        return static_cast<std::int32_t>(next - edges.begin());
    });
}

} // namespace

template <class T>
Locator<T>::Locator(GridThresholds<T> thresholds, Shape shape)
    : thresholds_(std::move(thresholds)), shape_(shape) {
    std::array<FixedAxis<T>, maxAxes> fixed{};
    bool allFixed = true;
    for (std::size_t axis = 0; axis < thresholds_.size(); ++axis) {
        margins_[axis] = marginOf(thresholds_[axis]);
        if (thresholds_[axis].scale == 0) {
            guides_[axis].emplace(thresholds_[axis].values);
        }
        const auto inFixedPoint = fixedAxisOf(thresholds_[axis], margins_[axis]);
        fixed[axis] = inFixedPoint.value_or(FixedAxis<T>{});
        allFixed = allFixed && inFixedPoint;
    }
    fixed_ = allFixed ? std::optional(fixed) : std::nullopt;
}

template <class T>
std::uint32_t Locator<T>::idOf(T x, const T* y) const {
    if (!std::isfinite(x) || (y != nullptr && !std::isfinite(*y))) {
        return skippedId(shape_.bins(), Skip::NotFinite);
    }
    const std::size_t column = slotNearLine(x, thresholds_[0]);
    const std::size_t row = y != nullptr ? slotNearLine(*y, thresholds_[1]) : 1;
    if (column == 0 || column > shape_.nx()) {
        return skippedId(shape_.bins(), column == 0 ? Skip::BelowX : Skip::AboveX);
    }
    if (row == 0 || row > shape_.ny()) {
        return skippedId(shape_.bins(), row == 0 ? Skip::BelowY : Skip::AboveY);
    }
    return static_cast<std::uint32_t>((column - 1) * shape_.ny() + row - 1);
}

template <class T>
void Locator<T>::locate(const T* x, const T* y, Block<std::uint32_t>& ids) const {
    if (UncertainRows uncertain; fixed_ && sureIds(x, y, *fixed_, ids, uncertain)) {
        for (const std::uint32_t row : std::span(uncertain.rows).first(uncertain.count)) {
            ids[row] = idOf(x[row], y != nullptr ? y + row : nullptr);
        }
        return;
    }
    std::array<Block<std::int32_t>, maxAxes> slots;
    for (std::size_t axis = 0; axis < thresholds_.size(); ++axis) {
        const T* values = axis == 0 ? x : y;
        if (const std::optional<SlotGuide<T>>& guide = guides_[axis]) {
            std::transform(values, values + blockRows, slots[axis].begin(),
                           [&](T value) { return guide->slotOf(value); });
        } else {
            findSlots(values, thresholds_[axis], margins_[axis], slots[axis]);
        }
    }
    combineSlots(slots[0].data(), y != nullptr ? slots[1].data() : nullptr, shape_, ids);
}

template class Locator<std::int32_t>;
template class Locator<float>;
template class Locator<double>;

} // namespace segscope::cpu
