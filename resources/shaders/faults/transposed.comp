#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_FLATTEN
#include "../locate.glsl"

uint flatten(uint x, uint y, uint nx, uint ny) {
    return y * nx + x; // the mistake: an image's order
}
