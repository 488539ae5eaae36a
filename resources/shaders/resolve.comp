#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"
#include "tally.glsl"

// An IndexMap (core/scatter/operation.h): checks each item's indices, and gives its position, or -1.

layout(std430, binding = 1) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 2) readonly buffer Bounds { uint bounds[]; };
layout(std430, binding = 3) writeonly buffer Positions { int positions[]; };

layout(std140, binding = 7) uniform Parameters {
    uint firstColumn; // where in its slice the batch starts
    uint width;
    uint depth;
    uint indexWords; // 1 for int32, 2 for int64
    uint dropNegative;
} parameters;

const uint negativeId = 0u;
const uint badIndex = 1u;
const uint turns = 8u;

int positionOf(uint item) {
    uint slice = (parameters.firstColumn + item) / max(parameters.width, 1u);
    uint column = (parameters.firstColumn + item) % max(parameters.width, 1u);
    uint start = 0u;
    for (uint axis = 0u; axis < parameters.depth; ++axis) {
        uint word = (slice * parameters.depth + axis) * parameters.indexWords;
        uint top = indices[word + parameters.indexWords - 1u];
        bool negative = int(top) < 0;
        if (negative || indices[word] >= bounds[axis] || (parameters.indexWords == 2u && top != 0u)) {
            // A slice is tallied by its first item.
            if (column == 0u && negative && parameters.dropNegative != 0u) {
                countDropped(negativeId);
            } else if (column == 0u) {
                countDropped(badIndex);
                atomicMax(tally.firstBadInverted, ~slice);
            }
            return -1;
        }
        start = start * bounds[axis] + indices[word];
    }
    return parameters.width == 0u ? -1 : int(start * parameters.width + column);
}

void main() {
    beginTally();
    uint seen = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            positions[item] = positionOf(item);
            ++seen;
        }
    }
    endTally(seen);
}
