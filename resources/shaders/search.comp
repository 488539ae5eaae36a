#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"
#include "element.glsl"
#include "tally.glsl"

// The lower bound: adds to each value's result the number of its edges, in this tile, that lie below it.

layout(std430, binding = 1) readonly buffer Values { uint values[]; };
layout(std430, binding = 2) readonly buffer Edges { uint edges[]; };
layout(std430, binding = 3) buffer Results { uint results[]; };

layout(std140, binding = 7) uniform Parameters {
    Format valueFormat;
    Format edgeFormat;
    uint firstValue; // the batch
    uint valuesPerRow;
    uint edgesPerRow;
    uint firstEdge; // the tile
    uint edgeCount;
} parameters;

const uint turns = 4u;

// A number of any type, in a form that sorts by `rank` and then by `digits`.
struct Key {
    int rank;
    uvec2 digits;
};

Key keyOf(uvec2 element, Format format) {
    const int finiteRank = 2048; // lifts the least exponent above zero's rank
    const int infiniteRank = 4096;
    Decoded value = decode(element, format);
    if (value.nan) {
        return Key(infiniteRank + 1, uvec2(0u));
    }
    if (isZero(value.magnitude)) {
        return Key(0, uvec2(0u));
    }
    int top = value.magnitude.y != 0u ? 32 + findMSB(value.magnitude.y) : findMSB(value.magnitude.x);
    int rank = value.finite ? finiteRank + value.exponent + top : infiniteRank;
    uvec2 digits = shiftedLeft(value.magnitude, uint(63 - top));
    return Key(value.negative ? -rank : rank, value.negative ? ~digits : digits);
}

uint edgesBelow(uint item) {
    uint rowStart = (parameters.firstValue + item) / parameters.valuesPerRow * parameters.edgesPerRow;
    uint tileEnd = parameters.firstEdge + parameters.edgeCount;
    uint first = clamp(rowStart, parameters.firstEdge, tileEnd) - parameters.firstEdge;
    uint hi = clamp(rowStart + parameters.edgesPerRow, parameters.firstEdge, tileEnd) - parameters.firstEdge;

    Key value = keyOf(LOAD_ELEMENT(values, item, parameters.valueFormat), parameters.valueFormat);
    uint lo = first;
    while (lo < hi) {
        uint middle = (lo + hi) / 2u;
        Key edge = keyOf(LOAD_ELEMENT(edges, middle, parameters.edgeFormat), parameters.edgeFormat);
        if (edge.rank == value.rank ? isBelow(edge.digits, value.digits) : edge.rank < value.rank) {
            lo = middle + 1u;
        } else {
            hi = middle;
        }
    }
    return lo - first;
}

void main() {
    beginTally();
    uint seen = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            results[item] += edgesBelow(item);
            ++seen;
        }
    }
    endTally(seen);
}
