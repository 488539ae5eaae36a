// A coordinate's place among the `thresholds`, which the including shader declares.
//
// Only integer comparisons decide, because drivers flush denormals and fuse multiply-adds as they like.

// The part of an axis's thresholds (core/histogram/thresholds.h) that this pass holds. It is all of them unless they
// outgrow a buffer; then windows overlap by one threshold, and each row belongs to one pass.
struct Window {
    float origin;
    float scale;
    float offset;
    uint base;  // where the window starts in `thresholds`
    uint first; // its first threshold's number on the axis
    uint count;
    uint total; // thresholds on the whole axis; 0 where there is no such axis
    uint equalBins;
};

// Skip, in core/histogram/ledger.h.
const uint notFinite = 0u;
const uint belowX = 1u;
const uint aboveX = 2u;
const uint belowY = 3u;
const uint aboveY = 4u;

const uint elsewhere = 0xffffffffu;
const uint inside = 0xffffffffu;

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

uint whyOutside(uint x, uint y, Window alongX, Window alongY) {
    if (x == 0u || x == alongX.total) {
        return x == 0u ? belowX : aboveX;
    }
    if (y == 0u || y == alongY.total) {
        return y == 0u ? belowY : aboveY;
    }
    return inside;
}
