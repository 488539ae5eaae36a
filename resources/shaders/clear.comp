#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"

layout(std430, binding = 0) writeonly buffer Words { uint words[]; };

const uint turns = 16u;

void main() {
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            words[item] = 0u;
        }
    }
}
