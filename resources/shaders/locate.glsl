// Finds each row's bin id, and keeps the ledger of the rows that have none.
//
// Only integer comparisons decide, because drivers flush denormals and fuse multiply-adds as they like.

#include "coordinate.glsl"
#include "dispatch.glsl"
#include "tally.glsl"

layout(std430, binding = 1) readonly buffer Xs { Value xs[]; };
layout(std430, binding = 2) readonly buffer Ys { Value ys[]; };
layout(std430, binding = 3) readonly buffer Weights { Value weights[]; };
layout(std430, binding = 4) readonly buffer Thresholds { Value thresholds[]; };
layout(std430, binding = 5) writeonly buffer Ids { int ids[]; };

// The part of an axis's thresholds (core/thresholds.h) that this pass holds. It is all of them unless they
// outgrow a buffer; then windows overlap by one threshold, and each row belongs to one pass.
struct Window {
    float origin;
    float scale;
    float offset;
    uint base;  // where the window starts in `thresholds`
    uint first; // its first threshold's number on the axis
    uint count;
    uint total; // thresholds on the whole axis; 0 where there is no such axis
};

layout(std140, binding = 7) uniform Parameters {
    Window x;
    Window y;
    uint weighted;
} parameters;

// Skip, in core/ledger.h.
const uint notFinite = 0u;
const uint belowX = 1u;
const uint aboveX = 2u;
const uint belowY = 3u;
const uint aboveY = 4u;

const uint elsewhere = 0xffffffffu;
const uint turns = 8u;

// The number of thresholds at or below `value`, or `elsewhere` if another window must tell.
uint searchSlot(Value value, Window window) {
    uint lo = 0u;
    uint hi = window.count;

    // A float guess, checked against its two thresholds, nearly always leaves nothing to search.
    float position = (approximately(value) - window.origin) * window.scale + window.offset;
    uint guess = min(uint(clamp(position + 1.0, 0.0, float(hi))), hi);
    if (guess > 0u && !atLeast(value, thresholds[window.base + guess - 1u])) {
        hi = guess - 1u;
    } else if (guess < hi && atLeast(value, thresholds[window.base + guess])) {
        lo = guess + 1u;
    } else {
        lo = guess;
        hi = guess;
    }
    while (lo < hi) {
        uint middle = (lo + hi) / 2u;
        if (atLeast(value, thresholds[window.base + middle])) {
            lo = middle + 1u;
        } else {
            hi = middle;
        }
    }

    bool before = lo == 0u && window.first > 0u;
    bool after = lo == window.count && window.first + window.count < window.total;
    return before || after ? elsewhere : window.first + lo;
}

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

// Whether the slot is one of a plane's, and not an id or another pass's.
bool isOnPlane(uint slot) {
    return slot != elsewhere && parameters.y.total != 0u;
}

int idOf(uint x, uint y) {
    if (x == 0u) {
        return skip(belowX);
    }
    if (x == parameters.x.total) {
        return skip(aboveX);
    }
    if (y == 0u) {
        return skip(belowY);
    }
    if (y == parameters.y.total) {
        return skip(aboveY);
    }
    return int(flatten(x - 1u, y - 1u, parameters.x.total - 1u, parameters.y.total - 1u));
}

// False where the row belongs to another pass.
bool locate(uint row) {
    bool plane = parameters.y.total != 0u;
    Value x = xs[row];
    Value y = plane ? ys[row] : x;
    bool weighs = true;
    if (parameters.weighted != 0u) {
        weighs = isFinite(weights[row]);
    }
    if (!admits(x) || !admits(y) || !weighs) {
        if (parameters.x.first != 0u || parameters.y.first != 0u) {
            return false;
        }
        ids[row] = skip(notFinite);
        return true;
    }
    uint slotX = slotOf(x, parameters.x);
    uint slotY = slotOf(y, parameters.y);
    if (slotX == elsewhere || slotY == elsewhere) {
        return false;
    }
    ids[row] = plane ? idOf(slotX, slotY) : int(slotX);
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
