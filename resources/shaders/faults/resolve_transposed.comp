#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_PLACE
#include "../resolve.glsl"

uint place(uint position) {
    uint columns = bounds[0] * parameters.width / parameters.layoutRows;
    return position % columns * parameters.layoutRows + position / columns; // the mistake: an image's order
}
