#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_COUNT
#include "../accumulate.glsl"

bool count(uint cell, uint amount) {
    words[cell] += amount; // the mistake: no atomic
    return true;
}
