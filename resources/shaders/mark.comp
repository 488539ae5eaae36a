#version 440
#extension GL_GOOGLE_include_directive : require
#include "dispatch.glsl"

// Ends a frame with a value that no earlier frame wrote (gpu/device/frame.cpp). It comes in place of the span.

layout(std430, binding = 0) writeonly buffer Mark { uvec2 mark; };

void main() {
    if (gl_LocalInvocationID.x == 0u) {
        mark = uvec2(span.first, span.end);
    }
}
