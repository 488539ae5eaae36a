#include "cell.glsl"
#include "words.glsl"

// The segment reduction: adds each row to the cell that its id names.

DEFINE_ADD_WORDS(addWords, words)

void addTerm(uint sum, Decoded term) {
    uint first;
    uvec3 amount = wordsOf(term, parameters.lowExponent, first);
    addWords(sum + first, sum + parameters.sumWords, amount, term.negative);
}

// There are no 64-bit atomics, so a 64-bit key takes two steps: its high word here, and its low word in
// refine_extreme.comp, once the high words have settled.
void raiseExtreme(uint extreme, uvec2 key) {
    if (parameters.format.bits < 64u) {
        atomicMax(words[extreme], key.x);
    } else if (atomicMax(words[extreme + 1u], key.y) < key.y) {
        atomicAnd(words[extreme], 0u);
    }
}

// Counts a row, and tells whether its value is to be added too. A faulty kernel defines OWN_COUNT.
bool count(uint cell, uint amount);

#ifndef OWN_COUNT
bool count(uint cell, uint amount) {
    uint before = atomicAdd(words[cell], amount);
    if (before + amount < before) {
        atomicAdd(words[cell + 1u], 1u);
    }
    return true;
}
#endif

void add(uint id, uint amount, uvec2 element) {
    uint cell;
    if (!findCell(id, cell) || !count(cell, amount) || parameters.cellWords == 2u) {
        return;
    }
    Decoded value = decode(element, parameters.format);
    if (parameters.sumWords != 0u && value.finite && !isZero(value.magnitude)) {
        addTerm(cell + 2u, value);
    }
    uint extra = cell + 2u + parameters.sumWords;
    if (parameters.extra > extraNotFinite) {
        raiseExtreme(extra, extremeKey(element, parameters.format, parameters.extra));
    } else if (parameters.extra == extraNotFinite && !value.finite) {
        atomicOr(words[extra], notFiniteFlag(value));
    }
}

#ifndef OWN_MAIN
void main() {
    uint row = itemAt(0u, 1u);
    if (row < span.end) {
        add(uint(ids[row]), parameters.hasData != 0u ? data[row] : 1u, valueOf(row));
    }
}
#endif
