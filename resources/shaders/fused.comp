#version 440
#extension GL_GOOGLE_include_directive : require
#if defined(ATOMIC64)
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif
#include "coordinate.glsl"
#include "dispatch.glsl"
#include "element.glsl"
#include "tally.glsl"
#include "words.glsl"

// From points, from ids, or from nothing but the samples' indices, to cells, with no buffer in between. The build
// chooses the input, the variant, and whether rows have VALUES. An item is four rows. Cell bins + k takes the rows that
// are skipped for reason k.

layout(std430, binding = 4) readonly buffer Thresholds { Value thresholds[]; };

#include "slots.glsl"

layout(std140, binding = 7) uniform Parameters {
    Window x;
    Window y;
    Format format;
    uvec4 counter; // Generator's words, for generated samples
    uvec4 factors;
    uint lead; // rows of the buffers that come before those of this dispatch
    uint rows;
    uint turns;
    uint bins;
    uint cellWords; // 1 or 2 where rows are only counted
    uint sumWords;
    int lowExponent;
    uint extra;
    uint countsWrap; // there are 2^32 rows or more
    uint refines;    // this is the second step of a 64-bit minimum or maximum

    // Of ids.
    uint segments;
    uint width;
    uint indexWords;
    uint dropNegative;
    uint indexForEachItem;
    uint skipsNotFinite;
    uint firstIndex; // what the tally calls the buffer's first
} parameters;

#include "fused_cells.glsl"
#include "fused_table.glsl"

uint seen = 0u;

// Whether a row of the buffers belongs to this dispatch. It must then be added.
bool takes(uint row) {
    // A row before the first wraps round, and so fails this test too.
    bool ours = row - parameters.lead < parameters.rows;
    seen += ours ? 1u : 0u;
    return ours;
}

// Rows that follow each other into one bin, and carry no value, are added as one.
uint runId = 0u;
uint runRows = 0u;

void countRow(uint id) {
    if (id != runId && runRows != 0u) {
        addRows(runId, runRows);
        runRows = 0u;
    }
    runId = id;
    ++runRows;
}

#if defined(IDS)
#include "fused_ids.glsl"
#else
#include "fused_points.glsl"
#endif

void main() {
    clearTable();
#if defined(PACKED)
    clearCounters();
#endif
    beginTally();
#if defined(PACKED)
    placeCounters(firstPlace(itemAt(0u, parameters.turns)));
#endif
    for (uint turn = 0u; turn < parameters.turns; ++turn) {
        uint item = itemAt(turn, parameters.turns);
        if (item < span.end) {
            takeItem(item);
        }
    }
    if (runRows != 0u) {
        addRows(runId, runRows);
    }
    endTally(seen); // it has a barrier
    emptyTable();
#if defined(PACKED)
    emptyCounters();
#endif
}
