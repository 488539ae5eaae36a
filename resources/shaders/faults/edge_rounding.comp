#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_SLOT_OF
#include "../locate.glsl"

// The mistake: within the range, the float32 formula is believed, and never checked against the edges.
uint slotOf(Value value, Window window) {
    uint slot = searchSlot(value, window);
    if (window.equalBins == 0u || slot == elsewhere || slot == 0u || slot == window.total) {
        return slot;
    }
    precise float position = (approximately(value) - window.origin) * window.scale;
    return min(uint(clamp(position, 0.0, float(window.total))), window.total - 2u) + 1u;
}
