#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_SLOT_OF
#include "../locate.glsl"

// The mistake: an index out of range is clamped, in place of being dropped.
uint slotOf(Value value, Window window) {
    uint slot = searchSlot(value, window);
    return slot != elsewhere ? clamp(slot, 1u, window.total - 1u) : slot;
}
