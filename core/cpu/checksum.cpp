#include "core/cpu/checksum.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/checksum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each word is hashed with its index. The index is first spread over all 32 bits; otherwise an array of
/// small ids could have the same checksum as zeros.
template <class D>
HWY_INLINE std::uint32_t copyVectors(D d, const std::uint8_t* from, std::uint8_t* to, std::size_t words,
                                     std::size_t firstIndex) {
    constexpr std::uint32_t spread = 0x85EBCA6BU;
    const hn::Repartition<std::uint8_t, D> bytes; // the words need not be aligned
    const auto step = hn::Set(d, static_cast<std::uint32_t>(hn::Lanes(d)) * spread);
    auto index = hn::Mul(hn::Iota(d, static_cast<std::uint32_t>(firstIndex)), hn::Set(d, spread));
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < words; i += hn::Lanes(d), index = hn::Add(index, step)) {
        const auto some = hn::LoadU(bytes, from + 4 * i);
        hn::StoreU(some, bytes, to + 4 * i);
        const auto mixed = hn::Mul(hn::Add(hn::BitCast(d, some), index), hn::Set(d, 0x9E3779B1U));
        sum = hn::Add(sum, hn::Xor(mixed, hn::ShiftRight<15>(mixed)));
    }
    return hn::ReduceSum(d, sum);
}

std::uint32_t copyWords(const std::uint8_t* from, std::uint8_t* to, std::size_t words,
                        std::size_t firstIndex) {
    const hn::ScalableTag<std::uint32_t> d;
    const std::size_t most = words / hn::Lanes(d) * hn::Lanes(d);
    return copyVectors(d, from, to, most, firstIndex) + copyVectors(hn::CappedTag<std::uint32_t, 1>(),
                                                                    from + 4 * most, to + 4 * most,
                                                                    words - most, firstIndex + most);
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

HWY_EXPORT(copyWords);

std::uint32_t copyWithChecksum(const std::byte* from, std::span<std::byte> to, std::size_t offset) {
    return HWY_DYNAMIC_DISPATCH(copyWords)(reinterpret_cast<const std::uint8_t*>(from),
                                           reinterpret_cast<std::uint8_t*>(to.data()), to.size() / 4,
                                           offset / 4);
}

} // namespace segscope::cpu
#endif
