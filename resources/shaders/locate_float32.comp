#version 440
#extension GL_GOOGLE_include_directive : require

// The bits of a float32.
#define Value uint

bool isFinite(Value value) {
    return (value & 0x7f800000u) != 0x7f800000u;
}

// An integer in the same order as the float, and the same for both zeros.
int keyOf(Value value) {
    int magnitude = int(value & 0x7fffffffu);
    return int(value) < 0 ? -magnitude : magnitude;
}

bool atLeast(Value a, Value b) {
    return keyOf(a) >= keyOf(b);
}

float approximately(Value value) {
    return uintBitsToFloat(value);
}

#include "locate.glsl"
