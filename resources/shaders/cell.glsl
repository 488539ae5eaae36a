// What the shaders that fill cells (core/sum/cell.h) share. A cell is a run of words: two for its count,
// those of its exact sum, and perhaps two more.

#include "dispatch.glsl"
#include "element.glsl"

layout(std430, binding = 0) readonly buffer Ids { int ids[]; };
layout(std430, binding = 1) readonly buffer Data { uint data[]; };
layout(std430, binding = 2) readonly buffer Values { uint values[]; };
layout(std430, binding = 3) buffer Cells { uint words[]; };

layout(std140, binding = 7) uniform Parameters {
    Format format;
    uint firstCell; // the tile
    uint cells;
    uint cellWords;
    uint sumWords;
    int lowExponent;
    uint extra;
    uint hasData; // without data, each row counts once
} parameters;

// Extra, in core/sum/cell.h.
const uint extraNotFinite = 1u;
const uint extraMin = 2u;

// The first word of an id's cell. False where that is not in this tile.
bool findCell(uint id, out uint start) {
    // An id below the tile wraps round past its end.
    uint cell = id - parameters.firstCell;
    start = cell * parameters.cellWords;
    return cell < parameters.cells;
}

// Cells that only count have no values to read.
uvec2 valueOf(uint row) {
    if (parameters.cellWords == 2u) {
        return uvec2(0u);
    }
    return LOAD_ELEMENT(values, row, parameters.format);
}

// Larger for the better candidate for a minimum or maximum, and largest for NaN.
uvec2 extremeKey(uvec2 element) {
    Decoded value = decode(element, parameters.format);
    uvec2 key = value.negative && parameters.format.exponentBits != 0u ? ~element : element ^ uvec2(0u, signBit);
    key = parameters.extra == extraMin ? ~key : key;
    return shiftedRight(value.nan ? ~uvec2(0u) : key, 64u - parameters.format.bits);
}
