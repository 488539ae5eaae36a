#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"

// values[item] = table[positions[item]], for the positions that lie in this tile of the table.

layout(std430, binding = 0) readonly buffer Positions { int positions[]; };
layout(std430, binding = 1) readonly buffer Table { uint table[]; };
layout(std430, binding = 2) writeonly buffer Values { uint values[]; };

layout(std140, binding = 7) uniform Parameters {
    uint first;
    uint count;
    uint elementWords;
} parameters;

void main() {
    uint item = itemAt(0u, 1u);
    if (item >= span.end) {
        return;
    }
    // A position of -1, or one below the tile, wraps round past its end.
    uint element = uint(positions[item]) - parameters.first;
    if (element < parameters.count) {
        for (uint word = 0u; word < parameters.elementWords; ++word) {
            values[item * parameters.elementWords + word] = table[element * parameters.elementWords + word];
        }
    }
}
