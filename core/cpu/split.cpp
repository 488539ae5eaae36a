#include "core/cpu/split.h"

#include <bit>
#include <cmath>

#include "core/platform/compiler.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/split.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::ScalableTag<double>;
using BitsTag = hn::RebindToUnsigned<RealTag>;
using Reals = hn::Vec<RealTag>;
using Bits = hn::Vec<BitsTag>;

/// Returns the values in place if they are a full, aligned, contiguous block; otherwise a zero-padded copy.
template <class T>
const T* consecutive(const Values& values, Block<T>& scratch) {
    if (values.stride == 1 && values.count == blockRows &&
        reinterpret_cast<std::uintptr_t>(values.data) % sizeof(T) == 0) {
        return reinterpret_cast<const T*>(values.data);
    }
    const Values local = values;
    for (std::size_t i = 0; i < local.count; ++i) {
        scratch[i] = local.numberAt<elementTypeOf<T>(), T>(i);
    }
    std::fill(scratch.begin() + local.count, scratch.end(), T{});
    return scratch.data();
}

template <class T>
HWY_INLINE Reals loadReals(const T* values) {
    if constexpr (std::is_same_v<T, double>) {
        return hn::LoadU(RealTag(), values);
    } else {
        return hn::PromoteTo(RealTag(), hn::LoadU(hn::Rebind<T, RealTag>(), values));
    }
}

double magicFor(int unit) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(unit + 52 + 1023) << 52U | std::uint64_t{1}
                                                                                           << 51U);
}

/// Removes the nearest multiple of the unit from `rest`. Returns its multiplier plus the bits of `magic`.
HWY_INLINE Bits takeUnits(Reals& rest, Reals magic) {
    const Reals rounded = hn::Add(rest, magic);
    rest = hn::Sub(rest, hn::Sub(rounded, magic));
    return hn::BitCast(BitsTag(), rounded);
}

std::uint64_t anyOf(Bits bits) {
    HWY_ALIGN std::array<std::uint64_t, HWY_MAX_BYTES / 8> lanes{};
    hn::Store(bits, BitsTag(), lanes.data());
    std::uint64_t any = 0;
    for (const std::uint64_t lane : lanes) {
        any |= lane;
    }
    return any;
}

template <class T>
double largestOf(const T* values) {
    const hn::ScalableTag<T> d;
    const std::size_t lanes = hn::Lanes(d);
    auto highest = hn::Zero(d);
    auto lowest = highest;
    for (std::size_t i = 0; i < blockRows; i += lanes) {
        highest = hn::Max(highest, hn::LoadU(d, values + i));
        lowest = hn::Min(lowest, hn::LoadU(d, values + i));
    }
    return std::max(static_cast<double>(hn::ReduceMax(d, highest)),
                    -static_cast<double>(hn::ReduceMin(d, lowest)));
}

template <std::size_t Words, class T>
std::optional<BlockSum> sumInWords(const T* values, int high) {
    const BitsTag d;
    const int unit = high - firstWordBits;
    const std::array magics{magicFor(unit), magicFor(unit - secondWordBits)};
    Bits firstSum = hn::Zero(d);
    Bits secondSum = firstSum;
    Bits firstAny = firstSum;
    Bits secondAny = firstSum;
    Bits left = firstSum;
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        prefetch(values + i + 2 * blockRows);
        Reals rest = loadReals(values + i);
        const Bits first = takeUnits(rest, hn::Set(RealTag(), magics[0]));
        firstSum = hn::Add(firstSum, first);
        firstAny = hn::Or(firstAny, first);
        if (Words == 2) {
            const Bits second = takeUnits(rest, hn::Set(RealTag(), magics[1]));
            secondSum = hn::Add(secondSum, second);
            secondAny = hn::Or(secondAny, second);
        }
        left = hn::Or(left, hn::BitCast(d, rest));
    }
    if (anyOf(left) << 1U != 0) { // a remainder of -0 counts as zero
        return std::nullopt;
    }
    const auto total = [&](Bits sum, double magic) {
        return static_cast<std::int64_t>(hn::ReduceSum(d, sum) -
                                         blockRows * std::bit_cast<std::uint64_t>(magic));
    };
    const int secondZeros = std::min(std::countr_zero(anyOf(secondAny)), secondWordBits);
    return BlockSum{.first = total(firstSum, magics[0]),
                    .second = Words == 2 ? total(secondSum, magics[1]) : 0,
                    .unit = unit,
                    .low = secondZeros < secondWordBits ? unit - secondWordBits + secondZeros
                                                        : unit + std::countr_zero(anyOf(firstAny)),
                    .high = high};
}

template <class T>
std::optional<BlockSum> sumOf(const Values& block) {
    Block<T> scratch;
    const T* values = consecutive(block, scratch);
    // A NaN may hide a larger value here, but it leaves a remainder below, so the block is rejected.
    const double largest = largestOf(values);
    const int high = largest > 0 && std::isfinite(largest) ? std::ilogb(largest) + 1 : 0;
    if (!canSplit(block.type, high)) {
        return std::nullopt;
    }
    const auto narrow = sizeof(T) == 4 ? sumInWords<1>(values, high) : std::nullopt;
    return narrow ? narrow : sumInWords<2>(values, high);
}

template <std::size_t Words, class T>
Split splitInWords(const T* values, int high, std::uint64_t* terms) {
    const BitsTag d;
    const RealTag real;
    const std::array magics{magicFor(high - firstWordBits), magicFor(high - firstWordBits - secondWordBits)};
    const Bits firstOffset = hn::Set(d, termCount + termBias - std::bit_cast<std::uint64_t>(magics[0]));
    const Bits secondOffset = hn::Set(d, 0 - std::bit_cast<std::uint64_t>(magics[1]));
    const Reals limit = hn::Set(real, std::ldexp(1.0, high));
    Bits all = hn::Set(d, ~std::uint64_t{0});
    Bits firstSum = hn::Zero(d);
    Bits secondSum = firstSum;
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        Reals rest = loadReals(values + i);
        const auto small = hn::Lt(hn::Abs(rest), limit);
        Bits first = hn::Add(takeUnits(rest, hn::Set(real, magics[0])), firstOffset);
        Bits second =
            Words == 2 ? hn::Add(takeUnits(rest, hn::Set(real, magics[1])), secondOffset) : hn::Zero(d);
        const Bits held = hn::BitCast(d, hn::VecFromMask(real, hn::And(small, hn::Eq(rest, hn::Zero(real)))));
        all = hn::And(all, held);
        first = hn::And(first, held);
        second = hn::And(second, held);
        firstSum = hn::Add(firstSum, first);
        secondSum = hn::Add(secondSum, second);
        if constexpr (Words == 2) {
            hn::StoreInterleaved2(first, second, d, terms + 2 * i);
        } else {
            hn::Store(first, d, terms + i);
        }
    }
    return {.whole = anyOf(hn::Not(all)) == 0,
            .sums = {hn::ReduceSum(d, firstSum), hn::ReduceSum(d, secondSum)}};
}

/// One word each, for the usual block of float32, whose exponents alone show that every value fits. Empty for
/// any other block.
std::optional<Split> splitIfExponentsFit(const float* values, int high, std::uint64_t* terms) {
    const hn::ScalableTag<std::uint32_t> word;
    const BitsTag d;
    const double magic = magicFor(high - firstWordBits);
    const Bits offset = hn::Set(d, termCount + termBias - std::bit_cast<std::uint64_t>(magic));
    auto largest = hn::Zero(word);
    auto belowLeast = hn::Set(word, ~0U); // a zero wraps, and so is never the least
    Bits sum = hn::Zero(d);
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(word)) {
        const auto size = hn::BitCast(word, hn::Abs(hn::LoadU(hn::ScalableTag<float>(), values + i)));
        largest = hn::Max(largest, size);
        belowLeast = hn::Min(belowLeast, hn::Sub(size, hn::Set(word, 1)));
        for (const std::size_t half : {i, i + hn::Lanes(d)}) {
            const Bits term =
                hn::Add(hn::BitCast(d, hn::Add(loadReals(values + half), hn::Set(RealTag(), magic))), offset);
            sum = hn::Add(sum, term);
            hn::Store(term, d, terms + half);
        }
    }
    const auto least = std::bit_cast<float>(hn::ReduceMin(word, belowLeast) + 1);
    constexpr int fractionBits = std::numeric_limits<float>::digits - 1;
    const bool fits = std::bit_cast<float>(hn::ReduceMax(word, largest)) < std::ldexp(1.0, high) &&
                      (least == 0 || least >= std::ldexp(1.0, high - firstWordBits + fractionBits));
    return fits ? std::optional(Split{.whole = true, .sums = {hn::ReduceSum(d, sum), 0}}) : std::nullopt;
}

template <class T>
void keysOf(const Values& block, bool least, std::uint32_t* keys) {
    Block<T> scratch;
    const T* values = consecutive(block, scratch);
    const hn::ScalableTag<T> d;
    const hn::ScalableTag<std::uint32_t> word;
    const hn::RebindToSigned<decltype(word)> whole;
    const auto flip = hn::Set(word, least ? 0x7fff'ffffU : 0x8000'0000U);
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
        const auto value = hn::LoadU(d, values + i);
        auto key = hn::Xor(hn::BitCast(word, value), flip);
        if constexpr (std::is_floating_point_v<T>) {
            const auto negative = hn::BitCast(word, hn::BroadcastSignBit(hn::BitCast(whole, value)));
            key = hn::Or(hn::Xor(key, hn::ShiftRight<1>(negative)),
                         hn::BitCast(word, hn::VecFromMask(d, hn::IsNaN(value))));
        }
        hn::Store(key, word, keys + i);
    }
}

void keysOfAny(const Values& values, bool least, std::uint32_t* keys) {
    values.type == ElementType::Int32 ? keysOf<std::int32_t>(values, least, keys)
                                      : keysOf<float>(values, least, keys);
}

template <class T>
Split split(const Values& block, int high, std::size_t words, std::uint64_t* terms) {
    Block<T> scratch;
    const T* values = consecutive(block, scratch);
    if constexpr (std::is_same_v<T, float> && HWY_TARGET != HWY_SCALAR) {
        if (const std::optional<Split> sure =
                words == 1 ? splitIfExponentsFit(values, high, terms) : std::nullopt) {
            return *sure;
        }
    }
    return words == 1 ? splitInWords<1>(values, high, terms) : splitInWords<2>(values, high, terms);
}

template <class T>
bool narrow(const Values& block, std::uint32_t bound, std::uint32_t* out) {
    Block<T> scratch;
    const auto* words = reinterpret_cast<const std::uint32_t*>(consecutive(block, scratch));
    constexpr std::size_t width = sizeof(T) / 4;
    const hn::ScalableTag<std::uint32_t> d;
    const std::size_t lanes = hn::Lanes(d);
    auto largest = hn::Zero(d);
    auto upper = largest;
    for (std::size_t i = 0; i < blockRows; i += lanes) {
        auto ids = hn::LoadU(d, words + width * i);
        if constexpr (width == 2) {
            const auto next = hn::LoadU(d, words + 2 * i + lanes);
            upper = hn::Or(upper, hn::ConcatOdd(d, next, ids));
            ids = hn::ConcatEven(d, next, ids);
        }
        largest = hn::Max(largest, ids);
        hn::Store(ids, d, out + i);
    }
    return hn::ReduceMax(d, largest) < bound && hn::ReduceMax(d, upper) == 0;
}

void confine(std::span<const std::uint32_t> ids, std::uint32_t first, std::uint32_t count,
             std::uint32_t* HWY_RESTRICT out) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        out[i] = std::min(ids[i] - first, count);
    }
}

std::optional<BlockSum> sumOfAny(const Values& values) {
    if (values.type == ElementType::Int32) {
        return sumOf<std::int32_t>(values);
    }
    return values.type == ElementType::Float32 ? sumOf<float>(values) : sumOf<double>(values);
}

Split splitAny(const Values& values, int high, std::size_t words, std::uint64_t* terms) {
    if (values.type == ElementType::Int32) {
        return split<std::int32_t>(values, high, words, terms);
    }
    return values.type == ElementType::Float32 ? split<float>(values, high, words, terms)
                                               : split<double>(values, high, words, terms);
}

bool narrowAny(const Values& ids, std::uint32_t bound, std::uint32_t* out) {
    return ids.type == ElementType::Int32 ? narrow<std::int32_t>(ids, bound, out)
                                          : narrow<std::int64_t>(ids, bound, out);
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

HWY_EXPORT(sumOfAny);
HWY_EXPORT(splitAny);
HWY_EXPORT(keysOfAny);
HWY_EXPORT(narrowAny);
HWY_EXPORT(confine);

std::optional<BlockSum> sumOfBlock(const Values& values) {
    return canSplit(values.type) ? HWY_DYNAMIC_DISPATCH(sumOfAny)(values) : std::nullopt;
}

Split splitIntoTerms(const Values& values, int highExponent, std::size_t words, Terms& terms) {
    return HWY_DYNAMIC_DISPATCH(splitAny)(values, highExponent, words, terms.data());
}

void extremeKeys(const Values& values, bool least, Block<std::uint32_t>& keys) {
    HWY_DYNAMIC_DISPATCH(keysOfAny)(values, least, keys.data());
}

void confineIds(std::span<const std::uint32_t> ids, std::uint32_t first, std::uint32_t count,
                Block<std::uint32_t>& out) {
    HWY_DYNAMIC_DISPATCH(confine)(ids, first, count, out.data());
}

bool narrowIds(const Values& ids, std::uint32_t bound, Block<std::uint32_t>& out) {
    return HWY_DYNAMIC_DISPATCH(narrowAny)(ids, bound, out.data());
}

} // namespace segscope::cpu
#endif
