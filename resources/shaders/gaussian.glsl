// Gaussian::sample (core/data/gaussian.cpp), bit for bit.
#include "philox.glsl"

layout(std430, binding = 1) readonly buffer Quantiles { uvec2 pieces[]; };

// Placement, in core/data/gaussian.h.
struct Placement {
    ivec2 centre;
    uint xFromX;
    uint yFromX;
    uint yFromY;
    uint negative;
    uint lastChoice;
    uint padding;
};

layout(std430, binding = 2) readonly buffer Placements { Placement placements[]; };

struct Generator {
    uvec4 counter; // the seed, and the first block's counter
    uvec4 factors; // Correlation's shared, own and negative; and a mixture's components, or 0
};

uint normalMagnitude(uint word) {
    uint octave = 31u - uint(findMSB(word | 1u));
    uint normalised = (word | 1u) << octave;
    uvec2 piece = pieces[octave * 128u + ((normalised >> 24) & 127u)];
    uint t = (normalised >> 4) & 0xfffffu;
    uint slope = (piece.y >> 10) - (((piece.y & 1023u) * t) >> 18);
    uint fall = (slope * (t >> 10) + ((slope * (t & 1023u)) >> 10)) >> 10;
    return piece.x - min(fall, piece.x);
}

int withSign(uint magnitude, uint word) {
    return (word & 1u) != 0u ? -int(magnitude) : int(magnitude);
}

int scaled(int value, uint factor) {
    return withSign(multiplyHigh(uint(abs(value)) << 2, factor), uint(value) >> 31);
}

// Gaussian::place.
ivec2 place(Generator generator, ivec2 standard, uvec2 index) {
    uint choice = (index.x ^ generator.counter.x) * 0x9E3779B1u + index.y;
    choice = (choice ^ (choice >> 16)) * 0x85EBCA6Bu;
    choice = (choice ^ (choice >> 13)) * 0xC2B2AE35u;
    uint chosen = 0u;
    for (uint i = 0u; i < generator.factors.w; ++i) {
        chosen += choice > placements[i].lastChoice ? 1u : 0u;
    }
    Placement to = placements[chosen];
    int fromX = scaled(to.negative != 0u ? -standard.x : standard.x, to.yFromX);
    return to.centre + ivec2(scaled(standard.x, to.xFromX), fromX + scaled(standard.y, to.yFromY));
}

ivec2 sampleOf(Generator generator, uvec2 words, uvec2 index) {
    uint magnitude = normalMagnitude(words.x);
    ivec2 point;
    point.x = withSign(magnitude >> 1, words.x);
    point.y = withSign(multiplyHigh(magnitude, generator.factors.x), words.x ^ generator.factors.z) +
              withSign(multiplyHigh(normalMagnitude(words.y), generator.factors.y), words.y);
    return generator.factors.w != 0u ? place(generator, point, index) : point;
}

// The two samples of a Philox block, counted from the generator's first.
ivec4 samplePair(Generator generator, uint block) {
    uint low = generator.counter.z + block;
    uint high = generator.counter.w + (low < block ? 1u : 0u);
    uvec4 words = philox(uvec4(low, high, 0u, 0u), generator.counter.xy);
    uvec2 index = uvec2(low << 1, (high << 1) | (low >> 31));
    return ivec4(sampleOf(generator, words.xy, index), sampleOf(generator, words.zw, index + uvec2(1u, 0u)));
}
