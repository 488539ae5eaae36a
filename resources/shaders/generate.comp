#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"
#include "gaussian.glsl"
#include "tally.glsl"

// Writes generated samples out. An item is a Philox block, which makes two.

layout(std430, binding = 3) writeonly buffer Xs { int xs[]; };
layout(std430, binding = 4) writeonly buffer Ys { int ys[]; };

layout(std140, binding = 7) uniform Parameters {
    uvec4 counter;
    uvec4 factors;
    uint lead; // 1 where the batch starts at the second sample of a block
    uint rows;
} parameters;

uint writeSample(uint row, ivec2 point) {
    // The row before the batch wraps round, and so fails this test too.
    if (row >= parameters.rows) {
        return 0u;
    }
    xs[row] = point.x;
    ys[row] = point.y;
    return 1u;
}

const uint turns = 8u;

void main() {
    beginTally();
    uint seen = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            ivec4 pair = samplePair(Generator(parameters.counter, parameters.factors), item);
            seen += writeSample(2u * item - parameters.lead, pair.xy);
            seen += writeSample(2u * item + 1u - parameters.lead, pair.zw);
        }
    }
    endTally(seen);
}
