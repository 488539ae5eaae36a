// The segment ids of fused.comp, with values of any type. Here a row is one value, and `width` of them share an id
// unless each has its own. resolve.glsl does the same for indices along several axes.

layout(std430, binding = 1) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 3) readonly buffer Values { uint values[]; };

const uint badId = reasons - 1u;

// The tally's reasons.
const uint negativeId = 0u;
const uint badIndex = 1u;

uint idOf(uint row) {
    uint column = parameters.width == 1u ? 0u : row % parameters.width;
    bool own = parameters.width == 1u || parameters.indexForEachItem != 0u;
    uint number = own ? row : row / parameters.width;
    uint low = indices[number * parameters.indexWords];
    uint high = parameters.indexWords == 2u ? indices[2u * number + 1u] : uint(int(low) >> 31);
    if (high == 0u && low < parameters.segments) {
        return low * parameters.width + column;
    }
    // An index is tallied once, by its first value.
    if ((own || column == 0u) && parameters.refines == 0u) {
        if (int(high) < 0 && parameters.dropNegative != 0u) {
            countDropped(negativeId);
        } else {
            countDropped(badIndex);
            atomicMax(tally.firstBadInverted, ~(parameters.firstIndex + number));
        }
    }
    return parameters.bins + badId;
}

void takeItem(uint item) {
    for (uint row = 4u * item; row < 4u * item + 4u; ++row) {
        if (!takes(row)) {
            continue;
        }
#if defined(VALUES)
        uvec2 element = LOAD_ELEMENT(values, row, parameters.format);
        Decoded value = decode(element, parameters.format);
        bool skipped = parameters.skipsNotFinite != 0u && !value.finite;
        addValue(skipped ? parameters.bins + notFinite : idOf(row), element, value);
#else
        countRow(idOf(row));
#endif
    }
}
