#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_USED_INDEX
#include "../resolve.glsl"

// The mistake: an id past the end is taken modulo the number of segments, in place of being dropped.
uvec2 usedIndex(uvec2 index, uint bound) {
    uint high = index.y % bound;
    for (uint bit = 0u; bit < 32u; ++bit) {
        high = 2u * high % bound;
    }
    return int(index.y) < 0 ? index : uvec2((high + index.x % bound) % bound, 0u);
}
