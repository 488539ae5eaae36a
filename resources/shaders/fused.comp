#version 440
#extension GL_GOOGLE_include_directive : require
#include "coordinate.glsl"
#include "dispatch.glsl"
#include "element.glsl"
#include "tally.glsl"
#include "words.glsl"

// From points, or from nothing but their indices, to cells, with no ids in between. An item is four rows, which are
// loaded together. Cell bins + k takes the rows that are skipped for reason k.

layout(std430, binding = 4) readonly buffer Thresholds { Value thresholds[]; };
layout(std430, binding = 5) buffer Cells { uint words[]; };

#include "slots.glsl"
#if defined(LATTICE)
#include "gaussian.glsl"
#else
layout(std430, binding = 1) readonly buffer Xs { uvec4 xs[]; };
layout(std430, binding = 2) readonly buffer Ys { uvec4 ys[]; };
layout(std430, binding = 3) readonly buffer Weights { uvec4 weights[]; };
#endif

layout(std140, binding = 7) uniform Parameters {
    Window x;
    Window y;
    Format format;
    uvec4 counter; // Generator's words, for generated samples
    uvec4 factors;
    uint lead;
    uint rows;
    uint bins;
    uint sumWords; // 0 where rows are only counted
    int lowExponent;
} parameters;

const uint turns = 16u;

DEFINE_ADD_WORDS(addToCells, words)

uint cellOf(uint id) {
    return id * (2u + parameters.sumWords);
}

// A group's own cells: the owner's id plus 1, a count, and a sum. Vulkan promises 16 KiB of shared memory.
#if defined(SHARED)
const uint tableWords = 4080u;
#else
const uint tableWords = 60u; // for the skipped rows alone, which after a zoom are most rows
#endif
shared uint table[tableWords];

DEFINE_ADD_WORDS(addToTable, table)

// Where the grid fits, every bin has a cell. Otherwise the first id to reach one owns it, which favours the busy bins,
// and the others go straight to the grid.
bool claim(uint id, out uint start) {
#if defined(SHARED)
    uint slots = tableWords / (2u + parameters.sumWords);
    start = cellOf(parameters.bins + reasons <= slots ? id : (((id * 0x9E3779B1u) >> 16) * slots) >> 16);
#else
    start = cellOf(id - parameters.bins);
    if (id < parameters.bins) {
        return false;
    }
#endif
    uint owner = table[start];
    if (owner == 0u) {
        owner = atomicCompSwap(table[start], 0u, id + 1u);
    }
    return owner == 0u || owner == id + 1u;
}

void clearTable() {
    for (uint word = gl_LocalInvocationID.x; word < tableWords; word += groupSize) {
        table[word] = 0u;
    }
}

void emptyTable() {
    uint size = 2u + parameters.sumWords;
    for (uint start = gl_LocalInvocationID.x * size; start + size <= tableWords; start += groupSize * size) {
        if (table[start] != 0u) {
            uint cell = cellOf(table[start] - 1u);
            addToCells(cell, cell + 2u, uvec3(table[start + 1u], 0u, 0u), false);
            for (uint word = 2u; word < size; word += 2u) {
                addToCells(cell + word, cell + size, uvec3(table[start + word], table[start + word + 1u], 0u), false);
            }
        }
    }
}

// `amount` is that of `wordsOf`.
void add(uint id, uint rows, uvec3 amount, uint first, bool negative) {
    uint start;
    if (claim(id, start)) {
        atomicAdd(table[start + 1u], rows);
        addToTable(start + 2u + first, start + 2u + parameters.sumWords, amount, negative);
        return;
    }
    start = cellOf(id);
    if (atomicAdd(words[start], rows) + rows < rows) {
        atomicAdd(words[start + 1u], 1u);
    }
    addToCells(start + 2u + first, start + 2u + parameters.sumWords, amount, negative);
}

uint idOf(Value x, Value y, bool weighs) {
    if (!isFinite(x) || !isFinite(y) || !weighs) {
        return parameters.bins + notFinite;
    }
    uint slotX = searchSlot(x, parameters.x);
    uint slotY = parameters.y.total != 0u ? searchSlot(y, parameters.y) : 1u;
    uint reason = whyOutside(slotX, slotY, parameters.x, parameters.y);
    uint ny = max(parameters.y.total, 2u) - 1u;
    return reason == inside ? (slotX - 1u) * ny + slotY - 1u : parameters.bins + reason;
}

struct Quad {
    Value x[4];
    Value y[4];
    uvec2 weight[4]; // as element.glsl has them
};

#if defined(FLOAT64)
#define LOAD_FOUR(from, to)                                                                                  \
    {                                                                                                        \
        uvec4 lower = from[2u * item];                                                                       \
        uvec4 upper = from[2u * item + 1u];                                                                  \
        to = uvec2[4](lower.xy, lower.zw, upper.xy, upper.zw);                                               \
    }
#define LOAD_WEIGHTS(to) LOAD_FOUR(weights, to)
#elif defined(FLOAT32)
#define LOAD_FOUR(from, to)                                                                                  \
    {                                                                                                        \
        uvec4 four = from[item];                                                                             \
        to = uint[4](four.x, four.y, four.z, four.w);                                                        \
    }
#define LOAD_WEIGHTS(to)                                                                                     \
    {                                                                                                        \
        uvec4 four = weights[item];                                                                          \
        to = uvec2[4](uvec2(0u, four.x), uvec2(0u, four.y), uvec2(0u, four.z), uvec2(0u, four.w));           \
    }
#endif

Quad quadAt(uint item) {
    Quad quad;
    quad.weight = uvec2[4](uvec2(0u), uvec2(0u), uvec2(0u), uvec2(0u));
#if defined(LATTICE)
    Generator generator = Generator(parameters.counter, parameters.factors);
    ivec4 lower = samplePair(generator, 2u * item);
    ivec4 upper = samplePair(generator, 2u * item + 1u);
    quad.x = int[4](lower.x, lower.z, upper.x, upper.z);
    quad.y = int[4](lower.y, lower.w, upper.y, upper.w);
#else
    LOAD_FOUR(xs, quad.x)
    LOAD_FOUR(ys, quad.y)
    if (parameters.sumWords != 0u) {
        LOAD_WEIGHTS(quad.weight)
    }
#endif
    return quad;
}

// Rows that follow each other into one bin, and carry no weight, are added as one.
uint runId = 0u;
uint runRows = 0u;
uint seen = 0u;

void take(uint row, Value x, Value y, uvec2 weight) {
    // The row before the batch wraps round, and so fails this test too.
    if (row >= parameters.rows) {
        return;
    }
    ++seen;
#if !defined(LATTICE)
    if (parameters.sumWords != 0u) {
        Decoded term = decode(weight, parameters.format);
        uint first;
        uvec3 amount = wordsOf(term, parameters.lowExponent, first);
        add(idOf(x, y, term.finite), 1u, term.finite ? amount : uvec3(0u), first, term.negative);
        return;
    }
#endif
    uint id = idOf(x, y, true);
    if (id != runId && runRows != 0u) {
        add(runId, runRows, uvec3(0u), 0u, false);
        runRows = 0u;
    }
    runId = id;
    ++runRows;
}

void main() {
    clearTable();
    beginTally();
    for (uint turn = 0u; turn < turns; ++turn) {
        uint item = itemAt(turn, turns);
        if (item < span.end) {
            Quad quad = quadAt(item);
            for (uint i = 0u; i < 4u; ++i) {
                take(4u * item + i - parameters.lead, quad.x[i], quad.y[i], quad.weight[i]);
            }
        }
    }
    if (runRows != 0u) {
        add(runId, runRows, uvec3(0u), 0u, false);
    }
    endTally(seen);
    emptyTable(); // after the barrier in endTally
}
