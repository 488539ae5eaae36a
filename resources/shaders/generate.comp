#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"
#include "philox.glsl"

// Gaussian::sample (core/gaussian.cpp), bit for bit. An item is a Philox block, which makes two samples.

layout(std430, binding = 0) readonly buffer Quantiles { uvec2 pieces[]; };
layout(std430, binding = 1) writeonly buffer Xs { int xs[]; };
layout(std430, binding = 2) writeonly buffer Ys { int ys[]; };

// Placement, in core/gaussian.h.
struct Placement {
    ivec2 centre;
    uint xFromX;
    uint yFromX;
    uint yFromY;
    uint negative;
    uint lastChoice;
    uint padding;
};

layout(std430, binding = 3) readonly buffer Placements { Placement placements[]; };

layout(std140, binding = 7) uniform Parameters {
    uvec2 seed;
    uvec2 firstCounter;
    uint lead; // 1 where the batch starts at the second sample of a block
    uint rows;
    uint sharedFactor;
    uint ownFactor;
    uint negative;
    uint components; // 0 unless it is a mixture
} parameters;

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
ivec2 place(ivec2 standard, uvec2 index) {
    uint choice = (index.x ^ parameters.seed.x) * 0x9E3779B1u + index.y;
    choice = (choice ^ (choice >> 16)) * 0x85EBCA6Bu;
    choice = (choice ^ (choice >> 13)) * 0xC2B2AE35u;
    uint chosen = 0u;
    for (uint i = 0u; i < parameters.components; ++i) {
        chosen += choice > placements[i].lastChoice ? 1u : 0u;
    }
    Placement to = placements[chosen];
    int fromX = scaled(to.negative != 0u ? -standard.x : standard.x, to.yFromX);
    return to.centre + ivec2(scaled(standard.x, to.xFromX), fromX + scaled(standard.y, to.yFromY));
}

void writeSample(uint row, uvec2 words, uvec2 index) {
    // The row before the batch wraps round, and so fails this test too.
    if (row < parameters.rows) {
        uint magnitude = normalMagnitude(words.x);
        ivec2 point;
        point.x = withSign(magnitude >> 1, words.x);
        point.y = withSign(multiplyHigh(magnitude, parameters.sharedFactor), words.x ^ parameters.negative) +
                  withSign(multiplyHigh(normalMagnitude(words.y), parameters.ownFactor), words.y);
        if (parameters.components != 0u) {
            point = place(point, index);
        }
        xs[row] = point.x;
        ys[row] = point.y;
    }
}

void main() {
    uint item = itemAt(0u, 1u);
    if (item < span.end) {
        uint low = parameters.firstCounter.x + item;
        uint high = parameters.firstCounter.y + (low < item ? 1u : 0u);
        uvec4 words = philox(uvec4(low, high, 0u, 0u), parameters.seed);
        uvec2 index = uvec2(low << 1, (high << 1) | (low >> 31));
        writeSample(2u * item - parameters.lead, words.xy, index);
        writeSample(2u * item + 1u - parameters.lead, words.zw, index + uvec2(1u, 0u));
    }
}
