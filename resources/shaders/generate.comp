#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"
#include "philox.glsl"

// Gaussian::sample (core/gaussian.cpp), bit for bit. An item is a Philox block, which makes two samples.

layout(std430, binding = 0) readonly buffer Quantiles { uvec2 pieces[]; };
layout(std430, binding = 1) writeonly buffer Xs { int xs[]; };
layout(std430, binding = 2) writeonly buffer Ys { int ys[]; };

layout(std140, binding = 7) uniform Parameters {
    uvec2 seed;
    uvec2 firstCounter;
    uint lead; // 1 where the batch starts at the second sample of a block
    uint rows;
    uint sharedFactor;
    uint ownFactor;
    uint negative;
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

void writeSample(uint row, uvec2 words) {
    // The row before the batch wraps round, and so fails this test too.
    if (row < parameters.rows) {
        uint magnitude = normalMagnitude(words.x);
        xs[row] = withSign(magnitude >> 1, words.x);
        ys[row] = withSign(multiplyHigh(magnitude, parameters.sharedFactor), words.x ^ parameters.negative) +
                  withSign(multiplyHigh(normalMagnitude(words.y), parameters.ownFactor), words.y);
    }
}

void main() {
    uint item = itemAt(0u, 1u);
    if (item < span.end) {
        uint low = parameters.firstCounter.x + item;
        uint high = parameters.firstCounter.y + (low < item ? 1u : 0u);
        uvec4 words = philox(uvec4(low, high, 0u, 0u), parameters.seed);
        writeSample(2u * item - parameters.lead, words.xy);
        writeSample(2u * item + 1u - parameters.lead, words.zw);
    }
}
