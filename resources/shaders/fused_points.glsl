// The points of fused.comp, which are loaded or generated four at a time.

#if defined(LATTICE)
#include "gaussian.glsl"
#else
layout(std430, binding = 1) readonly buffer Xs { uvec4 xs[]; };
layout(std430, binding = 2) readonly buffer Ys { uvec4 ys[]; };
layout(std430, binding = 3) readonly buffer Weights { uvec4 weights[]; };
#endif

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
#endif
#if defined(VALUES)
    LOAD_WEIGHTS(quad.weight)
#endif
    return quad;
}

struct Place {
    uint id;
    uvec2 bin; // along each axis, unless the row is skipped
};

uvec2 gridSize() {
    return uvec2(parameters.x.total, max(parameters.y.total, 2u)) - 1u;
}

Place placeOf(Value x, Value y, bool weighs) {
    if (!isFinite(x) || !isFinite(y) || !weighs) {
        return Place(parameters.bins + notFinite, uvec2(0u));
    }
    uint slotX = searchSlot(x, parameters.x);
    uint slotY = parameters.y.total != 0u ? searchSlot(y, parameters.y) : 1u;
    uint reason = whyOutside(slotX, slotY, parameters.x, parameters.y);
    uvec2 bin = uvec2(slotX, slotY) - 1u;
    return Place(reason == inside ? bin.x * gridSize().y + bin.y : parameters.bins + reason, bin);
}

#if defined(PACKED)
#include "fused_packed.glsl"

// It only guides the counters, so it does no harm that the row may not be this dispatch's.
Place firstPlace(uint item) {
    Quad quad = quadAt(min(item, span.end - 1u));
    return placeOf(quad.x[0], quad.y[0], true);
}
#endif

void takeItem(uint item) {
    Quad quad = quadAt(item);
    for (uint i = 0u; i < 4u; ++i) {
        if (!takes(4u * item + i)) {
            continue;
        }
#if defined(PACKED)
        countPlace(placeOf(quad.x[i], quad.y[i], true));
#elif defined(VALUES)
        Decoded weight = decode(quad.weight[i], parameters.format);
        addValue(placeOf(quad.x[i], quad.y[i], weight.finite).id, quad.weight[i], weight);
#else
        countRow(placeOf(quad.x[i], quad.y[i], true).id);
#endif
    }
}
