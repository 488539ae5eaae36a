#version 440
#extension GL_GOOGLE_include_directive : require
#include "cell.glsl"

// The low word of a 64-bit minimum or maximum, among the rows whose high word won in accumulate.glsl.

void main() {
    uint row = itemAt(0u, 1u);
    uint cell;
    if (row < span.end && findCell(uint(ids[row]), cell)) {
        uint extreme = cell + 2u + parameters.sumWords;
        uvec2 key = extremeKey(valueOf(row), parameters.format, parameters.extra);
        if (words[extreme + 1u] == key.y) {
            atomicMax(words[extreme], key.x);
        }
    }
}
