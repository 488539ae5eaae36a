#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_ADMITS
#define OWN_SLOT_OF
#include "../locate.glsl"

// The mistake: nothing keeps a NaN out.
bool admits(Value coordinate) {
    return true;
}

// GLSL leaves the cast of a NaN undefined, so the 0 that hardware gives is spelled out.
uint slotOf(Value value, Window window) {
    return isFinite(value) ? searchSlot(value, window) : (window.first == 0u ? 1u : elsewhere);
}
