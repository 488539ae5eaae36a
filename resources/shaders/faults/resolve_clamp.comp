#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_USED_INDEX
#include "../resolve.glsl"

// The mistake: an id out of range is clamped, in place of being dropped.
uvec2 usedIndex(uvec2 index, uint bound) {
    uint last = bound - 1u;
    return uvec2(int(index.y) < 0 ? 0u : (index.y != 0u ? last : min(index.x, last)), 0u);
}
