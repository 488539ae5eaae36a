#version 440
#extension GL_GOOGLE_include_directive : require

// Generated coordinates: whole lattice steps (core/gaussian.h).
#define Value int

bool isFinite(Value value) {
    return true;
}

bool atLeast(Value a, Value b) {
    return a >= b;
}

float approximately(Value value) {
    return float(value);
}

#include "locate.glsl"
