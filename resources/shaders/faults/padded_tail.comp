#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_MAIN
#include "../accumulate.glsl"

// The mistake: the loads are guarded, and the add is not.
void main() {
    uint row = itemAt(0u, 1u);
    uint id = 0u;
    uvec2 element = uvec2(0u);
    if (row < span.end) {
        id = uint(ids[row]);
        element = valueOf(row);
    }
    add(id, 1u, element);
}
