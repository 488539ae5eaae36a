#include "core/cpu/locate.h"

#include "core/platform/compiler.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/locate.cpp"
#include <hwy/foreach_target.h> // includes this file once for each SIMD target
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// For whole numbers that fit.
template <class Real, class D>
HWY_INLINE auto toInt32(D d, auto whole) {
    if constexpr (std::is_same_v<Real, double>) {
        return hn::DemoteInRangeTo(d, whole);
    } else {
        return hn::ConvertInRangeTo(d, whole);
    }
}

template <class T>
void findSlots(const T* values, const Thresholds<T>& thresholds, double margin, std::int32_t* slots) {
    using Real = Thresholds<T>::Real;
    const hn::ScalableTag<T> d;
    const hn::Rebind<Real, decltype(d)> real;
    const hn::Rebind<std::int32_t, decltype(d)> int32;

    const auto origin = hn::Set(real, thresholds.origin);
    const auto scale = hn::Set(real, thresholds.scale);
    const auto offset = hn::Set(real, thresholds.offset);
    const auto margins = hn::Set(real, static_cast<Real>(margin));
    const auto one = hn::Set(real, Real{1});
    // Whatever lies outside is brought to just outside, and clear of the margin.
    const auto lowest = hn::Set(real, Real{-0.25});
    const auto highest = hn::Set(real, static_cast<Real>(thresholds.values.size()) - Real{0.75});
    const T* exact = thresholds.values.data();

    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        const auto value = hn::LoadU(d, values + i);
        hn::Vec<decltype(real)> position;
        if constexpr (std::is_floating_point_v<T>) {
            position = value;
        } else {
            position = hn::ConvertTo(real, value);
        }
        const auto finite = hn::IsFinite(position);
        position = hn::Add(hn::Mul(hn::Sub(position, origin), scale), offset);
        position = hn::Clamp(hn::IfThenElse(finite, position, lowest), lowest, highest);

        const auto nearest = hn::Round(position);
        auto passed = hn::Gt(position, nearest);
        if (HWY_UNLIKELY(!hn::AllFalse(real, hn::Le(hn::AbsDiff(position, nearest), margins)))) {
            const auto index = hn::ConvertInRangeTo(hn::RebindToSigned<decltype(d)>(), nearest);
            passed = hn::RebindMask(real, hn::Ge(value, hn::GatherIndex(d, exact, index)));
        }
        const auto slot = hn::IfThenElse(finite, hn::MaskedAddOr(nearest, passed, nearest, one),
                                         hn::Set(real, notFiniteSlot));
        hn::Store(toInt32<Real>(int32, slot), int32, slots + i);
    }
}

using WordTag = hn::ScalableTag<std::uint32_t>;

/// A NaN, or a position too far out for int32, becomes the least int32 on x86, and so is past the limit.
template <class T>
HWY_INLINE auto fixedPositions(const T* values, const FixedAxis<T>& axis) {
    const hn::ScalableTag<typename FixedAxis<T>::Real> real;
    const hn::RebindToSigned<WordTag> whole;
    const auto along = [&](auto value) HWY_ATTR {
        return hn::Add(hn::Mul(hn::Sub(value, hn::Set(real, axis.origin)), hn::Set(real, axis.scale)),
                       hn::Set(real, axis.offset));
    };
    if constexpr (std::is_same_v<T, double>) {
        const hn::Half<decltype(whole)> half;
        return hn::Combine(whole, hn::DemoteInRangeTo(half, along(hn::LoadU(real, values + hn::Lanes(real)))),
                           hn::DemoteInRangeTo(half, along(hn::LoadU(real, values))));
    } else if constexpr (std::is_same_v<T, float>) {
        return hn::ConvertInRangeTo(whole, along(hn::LoadU(real, values)));
    } else {
        return hn::ConvertInRangeTo(whole, along(hn::ConvertTo(real, hn::LoadU(whole, values))));
    }
}

template <class T, bool HasY>
HWY_INLINE bool findSureIdsOn(const T* x, const T* y, std::array<FixedAxis<T>, 2> axes,
                              std::uint32_t* HWY_RESTRICT ids, UncertainRows& uncertain) {
    const WordTag d;
    const auto ny = hn::Set(d, axes[1].limit >> axes[1].fractionBits);
    std::size_t count = 0;
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        // A sign bit in `sure` stands while each difference is negative, and the position is not.
        auto sure = hn::Set(d, ~0U);
        const auto binOf = [&](const T* values, const FixedAxis<T>& axis) HWY_ATTR {
            prefetch(values + i + blockRows);
            const auto position =
                hn::Sub(hn::BitCast(d, fixedPositions(values + i, axis)), hn::Set(d, axis.margin));
            const auto fraction = hn::And(position, hn::Set(d, (1U << axis.fractionBits) - 1));
            sure = hn::And(sure, hn::And(hn::AndNot(position, hn::Sub(position, hn::Set(d, axis.limit))),
                                         hn::Sub(fraction, hn::Set(d, axis.sureFraction))));
            return hn::Shr(position, hn::Set(d, static_cast<std::uint32_t>(axis.fractionBits)));
        };
        const auto column = binOf(x, axes[0]);
        hn::Store(HasY ? hn::MulAdd(column, ny, binOf(y, axes[1])) : column, d, ids + i);
        const hn::RebindToSigned<WordTag> whole;
        const auto certain = hn::IsNegative(hn::BitCast(whole, sure));
        if (HWY_UNLIKELY(!hn::AllTrue(whole, certain))) {
            for (std::uint64_t lanes = hn::BitsFromMask(whole, hn::Not(certain)); lanes != 0;
                 lanes &= lanes - 1) {
                uncertain.rows[count++] =
                    static_cast<std::uint32_t>(i + hwy::Num0BitsBelowLS1Bit_Nonzero64(lanes));
            }
            if (count > UncertainRows::most) {
                return false;
            }
        }
    }
    uncertain.count = count;
    return true;
}

template <class T>
bool findSureIds(const T* x, const T* y, std::array<FixedAxis<T>, 2> axes, std::uint32_t* ids,
                 UncertainRows& uncertain) {
    return y != nullptr ? findSureIdsOn<T, true>(x, y, axes, ids, uncertain)
                        : findSureIdsOn<T, false>(x, y, axes, ids, uncertain);
}

void combine(const std::int32_t* slotsX, const std::int32_t* slotsY, Shape shape, std::uint32_t* ids) {
    const hn::ScalableTag<std::int32_t> d;
    const hn::RebindToUnsigned<decltype(d)> word;
    const auto nx = hn::Set(d, static_cast<std::int32_t>(shape.nx()));
    const auto ny = hn::Set(d, static_cast<std::int32_t>(shape.ny()));
    const auto one = hn::Set(d, 1);
    const std::uint32_t bins = shape.bins();

    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        const auto x = hn::Load(d, slotsX + i);
        const auto y = slotsY != nullptr ? hn::Load(d, slotsY + i) : one;
        auto id = hn::MulAdd(hn::BitCast(word, hn::Sub(x, one)), hn::BitCast(word, ny),
                             hn::BitCast(word, hn::Sub(y, one)));
        const auto lower = hn::Min(x, y);
        if (!hn::AllFalse(d, hn::Or(hn::Lt(lower, one), hn::Or(hn::Gt(x, nx), hn::Gt(y, ny))))) {
            const auto skip = [&](auto rows, Skip reason) HWY_ATTR {
                id = hn::IfThenElse(hn::RebindMask(word, rows), hn::Set(word, skippedId(bins, reason)), id);
            };
            // Last to first, so that the first reason stands.
            skip(hn::Gt(y, ny), Skip::AboveY);
            skip(hn::Lt(y, one), Skip::BelowY);
            skip(hn::Gt(x, nx), Skip::AboveX);
            skip(hn::Lt(x, one), Skip::BelowX);
            skip(hn::Eq(lower, hn::Set(d, notFiniteSlot)), Skip::NotFinite);
        }
        hn::Store(id, word, ids + i);
    }
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

template <class T>
void slotsByLine(const T* values, const Thresholds<T>& thresholds, double margin,
                 Block<std::int32_t>& slots) {
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(findSlots<T>)(values, thresholds, margin, slots.data());
}

template void slotsByLine(const std::int32_t*, const Thresholds<std::int32_t>&, double, Block<std::int32_t>&);
template void slotsByLine(const float*, const Thresholds<float>&, double, Block<std::int32_t>&);
template void slotsByLine(const double*, const Thresholds<double>&, double, Block<std::int32_t>&);

template <class T>
bool sureIds(const T* x, const T* y, const std::array<FixedAxis<T>, 2>& axes, Block<std::uint32_t>& ids,
             UncertainRows& uncertain) {
    HWY_EXPORT_T(table, findSureIds<T>);
    return HWY_DYNAMIC_DISPATCH_T(table)(x, y, axes, ids.data(), uncertain);
}

template bool sureIds(const std::int32_t*, const std::int32_t*, const std::array<FixedAxis<std::int32_t>, 2>&,
                      Block<std::uint32_t>&, UncertainRows&);
template bool sureIds(const float*, const float*, const std::array<FixedAxis<float>, 2>&,
                      Block<std::uint32_t>&, UncertainRows&);
template bool sureIds(const double*, const double*, const std::array<FixedAxis<double>, 2>&,
                      Block<std::uint32_t>&, UncertainRows&);

HWY_EXPORT(combine);

void combineSlots(const std::int32_t* x, const std::int32_t* y, Shape shape, Block<std::uint32_t>& ids) {
    HWY_DYNAMIC_DISPATCH(combine)(x, y, shape, ids.data());
}

} // namespace segscope::cpu
#endif
