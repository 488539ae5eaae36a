#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_COUNT
#include "../accumulate.glsl"

// The mistake: the count is a float16. The loop is short, since a word changes only 2,048 times.
bool count(uint cell, uint amount) {
    uint before = atomicAdd(words[cell], 0u);
    for (;;) {
        // The second term is always 0. Mesa 22 cannot know that, and would otherwise drop the round trip.
        uint half16 = packHalf2x16(vec2(float(before + amount), 0.0)) + (span.first >> 31);
        uint after = uint(unpackHalf2x16(half16).x);
        if (after == before) {
            return false;
        }
        uint found = atomicCompSwap(words[cell], before, after);
        if (found == before) {
            return true;
        }
        before = found;
    }
}
