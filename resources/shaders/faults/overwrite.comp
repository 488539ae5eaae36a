#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_COUNT
#include "../accumulate.glsl"

// The mistake: a store, where an add was meant. A sum has several words, which no store fills at once, so the bin
// keeps the weight of the row that found it empty.
bool count(uint cell, uint amount) {
    return atomicExchange(words[cell], amount) == 0u;
}
