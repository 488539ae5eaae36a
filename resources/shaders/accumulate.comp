#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"

// The segment sum: bins[ids[row]] += data[row], in 64 bits, for one tile of the grid.

layout(std430, binding = 0) readonly buffer Ids { int ids[]; };
layout(std430, binding = 1) readonly buffer Data { uint data[]; };
layout(std430, binding = 2) buffer Bins { uint words[]; }; // two to a bin, the low one first

layout(std140, binding = 7) uniform Parameters {
    uint firstBin;
    uint bins;
    uint hasData; // without data, each row adds 1
} parameters;

void add(uint bin, uint value) {
    uint before = atomicAdd(words[2u * bin], value);
    // Exactly one add sees each wrap, in whatever order they run.
    if (before + value < before) {
        atomicAdd(words[2u * bin + 1u], 1u);
    }
}

void main() {
    uint row = itemAt(0u, 1u);
    if (row >= span.end) {
        return;
    }
    // A skipped row's id of -1, and an id below the tile, wrap round past its end.
    uint bin = uint(ids[row]) - parameters.firstBin;
    if (bin < parameters.bins) {
        add(bin, parameters.hasData != 0u ? data[row] : 1u);
    }
}
