#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"
#include "tally.glsl"

// values[item] = table[positions[item]], for the positions that lie in this tile of the table. Each item is
// seen by one tile: its own, or the first if it was dropped.

layout(std430, binding = 1) readonly buffer Positions { int positions[]; };
layout(std430, binding = 2) readonly buffer Table { uint table[]; };
layout(std430, binding = 3) writeonly buffer Values { uint values[]; };

layout(std140, binding = 7) uniform Parameters {
    uint first;
    uint count;
    uint elementWords;
} parameters;

const uint turns = 8u;

bool gather(uint item) {
    // A position of -1, or one below the tile, wraps round past its end.
    uint element = uint(positions[item]) - parameters.first;
    if (element >= parameters.count) {
        return positions[item] < 0 && parameters.first == 0u;
    }
    for (uint word = 0u; word < parameters.elementWords; ++word) {
        values[item * parameters.elementWords + word] = table[element * parameters.elementWords + word];
    }
    return true;
}

void main() {
    beginTally();
    uint seen = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end && gather(item)) {
            ++seen;
        }
    }
    endTally(seen);
}
