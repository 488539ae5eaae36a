// Finds each row's bin id, and keeps the ledger of the rows that have none.

#include "coordinate.glsl"
#include "dispatch.glsl"
#include "element.glsl"
#include "tally.glsl"

layout(std430, binding = 1) readonly buffer Xs { Value xs[]; };
layout(std430, binding = 2) readonly buffer Ys { Value ys[]; };
layout(std430, binding = 3) readonly buffer Weights { uint weights[]; };
layout(std430, binding = 4) readonly buffer Thresholds { Value thresholds[]; };
layout(std430, binding = 5) writeonly buffer Ids { int ids[]; };

#include "slots.glsl"

layout(std140, binding = 7) uniform Parameters {
    Window x;
    Window y;
    Format weights; // of 0 bits where there are none
} parameters;

const uint turns = 8u;

int skip(uint reason) {
    countDropped(reason);
    return int(reason) - int(reasons);
}

// A faulty kernel defines OWN_..., and brings its own version of that step.
bool admits(Value coordinate);
uint slotOf(Value value, Window window);
uint flatten(uint x, uint y, uint nx, uint ny);

#ifndef OWN_ADMITS
bool admits(Value coordinate) {
    return isFinite(coordinate);
}
#endif

#ifndef OWN_SLOT_OF
uint slotOf(Value value, Window window) {
    return searchSlot(value, window);
}
#endif

#ifndef OWN_FLATTEN
uint flatten(uint x, uint y, uint nx, uint ny) {
    return x * ny + y;
}
#endif

int idOf(uint x, uint y) {
    uint reason = whyOutside(x, y, parameters.x, parameters.y);
    if (reason != inside) {
        return skip(reason);
    }
    return int(flatten(x - 1u, y - 1u, parameters.x.total - 1u, max(parameters.y.total, 2u) - 1u));
}

// False where the row belongs to another pass.
bool locate(uint row) {
    Value x = xs[row];
    Value y = ys[row]; // with one axis, this is x again
    bool weighs = true;
    if (parameters.weights.bits != 0u) {
        weighs = decode(LOAD_ELEMENT(weights, row, parameters.weights), parameters.weights).finite;
    }
    if (!admits(x) || !admits(y) || !weighs) {
        if (parameters.x.first != 0u || parameters.y.first != 0u) {
            return false;
        }
        ids[row] = skip(notFinite);
        return true;
    }
    uint slotX = slotOf(x, parameters.x);
    uint slotY = parameters.y.total != 0u ? slotOf(y, parameters.y) : 1u;
    if (slotX == elsewhere || slotY == elsewhere) {
        return false;
    }
    ids[row] = idOf(slotX, slotY);
    return true;
}

void main() {
    beginTally();
    uint rows = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {
        uint row = itemAt(turn, turns);
        if (row < span.end && locate(row)) {
            ++rows;
        }
    }
    endTally(rows);
}
