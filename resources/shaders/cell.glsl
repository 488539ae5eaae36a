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
