#include "core/cpu/generate.h"

#include "core/data/normal_quantile.h"
#include "core/data/philox.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/generate.cpp"
#include <hwy/foreach_target.h> // includes this file once for each SIMD target
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace segscope::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using WordTag = hn::ScalableTag<std::uint32_t>;
using IntTag = hn::RebindToSigned<WordTag>;
using Words = hn::Vec<WordTag>;
using Ints = hn::Vec<IntTag>;

HWY_INLINE Words all(std::uint32_t word) {
    return hn::Set(WordTag(), word);
}

using PairTag = hn::Repartition<std::uint64_t, WordTag>;

/// One Philox block in each pair of lanes. Its words are in the even lanes, which are all that a wide
/// multiply reads, so no round needs a shuffle.
struct PhiloxLanes {
    Words w0, w1, w2, w3;

    explicit HWY_INLINE PhiloxLanes(std::uint64_t firstCounter)
        : w0(hn::BitCast(WordTag(), hn::Iota(PairTag(), firstCounter))),
          w1(upper(w0)),
          w2(all(0)),
          w3(all(0)) {}

    [[nodiscard]] static HWY_INLINE Words upper(Words pairs) {
        return hn::BitCast(WordTag(), hn::ShiftRight<32>(hn::BitCast(PairTag(), pairs)));
    }

    HWY_INLINE void round(Words key0, Words key1) {
        const Words product0 = hn::BitCast(WordTag(), hn::MulEven(w0, all(philox::multiplier0)));
        const Words product1 = hn::BitCast(WordTag(), hn::MulEven(w2, all(philox::multiplier1)));
        w0 = hn::Xor3(upper(product1), w1, key0);
        w1 = product1;
        w2 = hn::Xor3(upper(product0), w3, key1);
        w3 = product0;
    }

    HWY_INLINE void store(std::uint32_t* first, std::uint32_t* second) const {
        hn::Store(hn::InterleaveEven(WordTag(), w0, w2), WordTag(), first);
        hn::Store(hn::InterleaveEven(WordTag(), w1, w3), WordTag(), second);
    }
};

void randomWords(std::uint64_t seed, std::uint64_t counter, std::uint32_t* first, std::uint32_t* second) {
    const std::size_t lanes = hn::Lanes(WordTag());
    for (std::size_t i = 0; i < blockRows; i += 2 * lanes) {
        // Two independent streams hide the latency of each round's multiplies.
        PhiloxLanes a(counter + i / 2);
        PhiloxLanes b(counter + (i + lanes) / 2);
#pragma GCC unroll 10
        for (std::uint32_t round = 0; round < philox::rounds; ++round) {
            const Words key0 = all(philox::low(seed) + round * philox::keyStep0);
            const Words key1 = all(philox::high(seed) + round * philox::keyStep1);
            a.round(key0, key1);
            b.round(key0, key1);
        }
        a.store(first + i, second + i);
        b.store(first + i + lanes, second + i + lanes);
    }
}

/// `normalMagnitude` for a block. The table is read with plain loads between two SIMD loops, which is
/// quicker than gathering.
void normalMagnitudes(const std::uint32_t* words, std::uint32_t* magnitudes) {
    const WordTag d;
    const std::size_t lanes = hn::Lanes(d);
    Block<std::uint32_t> indices;
    Block<QuantilePiece> pieces;
    for (std::size_t i = 0; i < blockRows; i += lanes) {
        const Words odd = hn::Or(hn::Load(d, words + i), all(1));
        const Words octave = hn::LeadingZeroCount(odd);
        const Words normalised = hn::Shl(odd, octave);
        hn::Store(hn::OrAnd(hn::ShiftLeft<7>(octave), hn::ShiftRight<24>(normalised), all(127)), d,
                  &indices[i]);
        hn::Store(hn::And(hn::ShiftRight<4>(normalised), all(0xfffff)), d, magnitudes + i);
    }
    const QuantilePiece* table = quantileTable().data();
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < blockRows; ++i) {
        pieces[i] = table[indices[i]];
    }
    for (std::size_t i = 0; i < blockRows; i += lanes) {
        Words start;
        Words packed;
        hn::LoadInterleaved2(d, &pieces[i].start, start, packed);
        const Words t = hn::Load(d, magnitudes + i);
        const Words slope =
            hn::Sub(hn::ShiftRight<10>(packed), hn::ShiftRight<18>(hn::Mul(hn::And(packed, all(1023)), t)));
        const Words fall = hn::ShiftRight<10>(hn::MulAdd(
            slope, hn::ShiftRight<10>(t), hn::ShiftRight<10>(hn::Mul(slope, hn::And(t, all(1023))))));
        hn::Store(hn::Sub(start, hn::Min(fall, start)), d, magnitudes + i);
    }
}

HWY_INLINE Ints withSign(Words magnitude, Words word) {
    const IntTag d;
    return hn::IfNegativeThenNegOrUndefIfZero(hn::Or(hn::BitCast(d, hn::ShiftLeft<31>(word)), hn::Set(d, 1)),
                                              hn::BitCast(d, magnitude));
}

void generate(const Gaussian& gaussian, std::uint64_t first, std::int32_t* x, std::int32_t* y) {
    Block<std::uint32_t> words0;
    Block<std::uint32_t> words1;
    Block<std::uint32_t> magnitudes0;
    Block<std::uint32_t> magnitudes1;
    randomWords(gaussian.seed(), first / 2, words0.data(), words1.data());
    normalMagnitudes(words0.data(), magnitudes0.data());
    normalMagnitudes(words1.data(), magnitudes1.data());

    const WordTag d;
    const Correlation correlation = gaussian.correlation();
    const bool independent = correlation.shared == 0 && correlation.own == 1U << 31U;
    for (std::size_t i = 0; independent && i < blockRows; i += hn::Lanes(d)) {
        hn::Store(withSign(hn::ShiftRight<1>(hn::Load(d, &magnitudes0[i])), hn::Load(d, &words0[i])),
                  IntTag(), x + i);
        hn::Store(withSign(hn::ShiftRight<1>(hn::Load(d, &magnitudes1[i])), hn::Load(d, &words1[i])),
                  IntTag(), y + i);
    }
    for (std::size_t i = 0; !independent && i < blockRows; i += hn::Lanes(d)) {
        const Words word0 = hn::Load(d, &words0[i]);
        const Words magnitude0 = hn::Load(d, &magnitudes0[i]);
        const Ints shared = withSign(hn::MulHigh(magnitude0, all(correlation.shared)),
                                     hn::Xor(word0, all(correlation.negative ? 1 : 0)));
        const Ints own = withSign(hn::MulHigh(hn::Load(d, &magnitudes1[i]), all(correlation.own)),
                                  hn::Load(d, &words1[i]));
        hn::Store(withSign(hn::ShiftRight<1>(magnitude0), word0), IntTag(), x + i);
        hn::Store(hn::Add(shared, own), IntTag(), y + i);
    }
}

} // namespace
} // namespace segscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace segscope::cpu {

HWY_EXPORT(generate);

void generateBlock(const Gaussian& gaussian, std::uint64_t first, Block<std::int32_t>& x,
                   Block<std::int32_t>& y) {
    HWY_DYNAMIC_DISPATCH(generate)(gaussian, first, x.data(), y.data());
    for (std::size_t i = 0; i < blockRows && !gaussian.placements().empty(); ++i) {
        const LatticePoint point = gaussian.place({.x = x[i], .y = y[i]}, first + i);
        x[i] = point.x;
        y[i] = point.y;
    }
}

} // namespace segscope::cpu
#endif
