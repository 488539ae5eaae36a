#include "core/cpu/generate.h"

#include "core/normal_quantile.h"
#include "core/philox.h"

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

HWY_INLINE void multiplyWide(Words a, std::uint32_t b, Words& high, Words& low) {
    const WordTag d;
    const Words even = hn::BitCast(d, hn::MulEven(a, all(b)));
    const Words odd = hn::BitCast(d, hn::MulOdd(a, all(b)));
    low = hn::InterleaveEven(d, even, odd);
    high = hn::InterleaveOdd(d, even, odd);
}

/// One Philox block in each lane.
struct PhiloxLanes {
    Words w0, w1, w2, w3;

    explicit HWY_INLINE PhiloxLanes(std::uint64_t firstCounter)
        : w0(hn::Iota(WordTag(), philox::low(firstCounter))),
          // A true mask is all ones, so subtracting it carries.
          w1(hn::Sub(all(philox::high(firstCounter)),
                     hn::VecFromMask(WordTag(), hn::Lt(w0, all(philox::low(firstCounter)))))),
          w2(all(0)),
          w3(all(0)) {}

    HWY_INLINE void round(Words key0, Words key1) {
        Words high0;
        Words low0;
        Words high1;
        Words low1;
        multiplyWide(w0, philox::multiplier0, high0, low0);
        multiplyWide(w2, philox::multiplier1, high1, low1);
        w0 = hn::Xor3(w1, key0, high1);
        w1 = low1;
        w2 = hn::Xor3(w3, key1, high0);
        w3 = low0;
    }

    HWY_INLINE void store(std::uint32_t* first, std::uint32_t* second) const {
        hn::StoreInterleaved2(w0, w2, WordTag(), first);
        hn::StoreInterleaved2(w1, w3, WordTag(), second);
    }
};

void randomWords(std::uint64_t seed, std::uint64_t counter, std::uint32_t* first, std::uint32_t* second) {
    const std::size_t lanes = hn::Lanes(WordTag());
    for (std::size_t pair = 0; pair < blockRows / 2; pair += 2 * lanes) {
        // Two at once, because each round waits for the multiplies of the one before.
        PhiloxLanes a(counter + pair);
        PhiloxLanes b(counter + pair + lanes);
        Words key0 = all(philox::low(seed));
        Words key1 = all(philox::high(seed));
        for (int round = 0; round < philox::rounds; ++round) {
            a.round(key0, key1);
            b.round(key0, key1);
            key0 = hn::Add(key0, all(philox::keyStep0));
            key1 = hn::Add(key1, all(philox::keyStep1));
        }
        a.store(first + 2 * pair, second + 2 * pair);
        b.store(first + 2 * (pair + lanes), second + 2 * (pair + lanes));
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
    for (std::size_t i = 0; i < blockRows; i += hn::Lanes(d)) {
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
