#version 440
#extension GL_GOOGLE_include_directive : require

#define OWN_SLOT_OF
#include "../locate.glsl"

// The mistake: an index past the end is taken modulo the number of bins, in place of being dropped.
uint slotOf(Value value, Window window) {
    uint slot = searchSlot(value, window);
    return slot != elsewhere && slot != 0u ? (slot - 1u) % (window.total - 1u) + 1u : slot;
}
