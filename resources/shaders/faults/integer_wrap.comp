#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_COUNT
#include "../accumulate.glsl"

bool count(uint cell, uint amount) {
    atomicAdd(words[cell], amount);
    atomicAnd(words[cell], 0xffu); // the mistake: the counter has 8 bits
    return true;
}
