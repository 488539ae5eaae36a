// An IndexMap (core/scatter/operation.h): checks each item's indices, and gives its position. An item that has none
// gets a negative id for its reason, as a skipped point does.

#include "dispatch.glsl"
#include "element.glsl"
#include "tally.glsl"

layout(std430, binding = 1) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 2) readonly buffer Bounds { uint bounds[]; };
layout(std430, binding = 3) writeonly buffer Positions { int positions[]; };
layout(std430, binding = 4) readonly buffer Values { uint values[]; };

layout(std140, binding = 7) uniform Parameters {
    Format skipped;   // of the values, where one that is not finite is skipped; otherwise of 0 bits
    uint firstColumn; // where in its slice the batch starts
    uint width;
    uint depth;
    uint indexWords; // 1 for int32, 2 for int64
    uint dropNegative;
    uint indexForEachItem;
    uint layoutRows; // of the picture that the positions number
} parameters;

const uint negativeId = 0u;
const uint badIndex = 1u;
const int notFinite = -int(reasons);
const int badId = -1;
const uint turns = 8u;

// A faulty kernel defines OWN_..., and brings its own version of that step. An index is an int64, low word first.
uvec2 usedIndex(uvec2 index, uint bound);
uint place(uint position);

#ifndef OWN_USED_INDEX
uvec2 usedIndex(uvec2 index, uint bound) {
    return index;
}
#endif

#ifndef OWN_PLACE
uint place(uint position) {
    return position;
}
#endif

int positionOf(uint item) {
    if (parameters.skipped.bits != 0u) {
        if (!decode(LOAD_ELEMENT(values, item, parameters.skipped), parameters.skipped).finite) {
            return notFinite;
        }
    }
    uint column = (parameters.firstColumn + item) % max(parameters.width, 1u);
    uint slice = parameters.indexForEachItem != 0u ? item : (parameters.firstColumn + item) / max(parameters.width, 1u);
    uint start = 0u;
    for (uint axis = 0u; axis < parameters.depth; ++axis) {
        uint word = (slice * parameters.depth + axis) * parameters.indexWords;
        uint top = parameters.indexWords == 2u ? indices[word + 1u] : uint(int(indices[word]) >> 31);
        uvec2 index = usedIndex(uvec2(indices[word], top), bounds[axis]);
        if (index.y != 0u || index.x >= bounds[axis]) {
            // An index is tallied by its first item.
            bool first = column == 0u || parameters.indexForEachItem != 0u;
            if (first && int(index.y) < 0 && parameters.dropNegative != 0u) {
                countDropped(negativeId);
            } else if (first) {
                countDropped(badIndex);
                atomicMax(tally.firstBadInverted, ~slice);
            }
            return badId;
        }
        start = start * bounds[axis] + index.x;
    }
    return parameters.width == 0u ? badId : int(place(start * parameters.width + column));
}

void main() {
    beginTally();
    uint seen = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            positions[item] = positionOf(item);
            ++seen;
        }
    }
    endTally(seen);
}
