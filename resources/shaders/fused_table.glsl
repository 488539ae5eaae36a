// A workgroup's own cells, in front of the grid's: the owner's id plus 1, a count, a sum, and perhaps a note. Vulkan
// promises 16 KiB of shared memory.

#if defined(SHARED)
const uint tableWords = 4080u;
#elif defined(VALUES)
const uint tableWords = reasons * 11u; // for the skipped rows alone, which after a zoom are most rows
#else
const uint tableWords = reasons * 2u;
#endif
shared uint table[tableWords];

DEFINE_ADD_WORDS(addToTable, table)

uint slotWords() {
#if defined(VALUES)
    return 2u + parameters.sumWords + min(parameters.extra, 1u);
#else
    return 2u;
#endif
}

// Where the grid fits, every bin has a cell. Otherwise the first id to reach one owns it, which favours the busy bins,
// and the others go straight to the grid.
bool claim(uint id, out uint start) {
#if defined(SHARED)
    uint slots = tableWords / slotWords();
    start = slotWords() * (parameters.bins + reasons <= slots ? id : (((id * 0x9E3779B1u) >> 16) * slots) >> 16);
#else
    start = slotWords() * (id - parameters.bins);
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
    uint size = slotWords();
    for (uint start = gl_LocalInvocationID.x * size; start + size <= tableWords; start += groupSize * size) {
        if (table[start] == 0u) {
            continue;
        }
        uint id = table[start] - 1u;
        countInCell(id, table[start + 1u]);
#if defined(VALUES)
        uint sum = sumOfCell(id);
        for (uint word = 0u; word < parameters.sumWords; word += 2u) {
            uvec3 amount = uvec3(table[start + 2u + word], table[start + 3u + word], 0u);
            addToCells(sum + word, sum + parameters.sumWords, amount, false);
        }
        if (parameters.extra != 0u && table[start + size - 1u] != 0u) {
            noteInCell(id, table[start + size - 1u]);
        }
#endif
    }
}

void addRows(uint id, uint rows) {
    uint start;
    if (claim(id, start)) {
        atomicAdd(table[start + 1u], rows);
    } else {
        countInCell(id, rows);
    }
}

// `value` is the element, decoded.
void addValue(uint id, uvec2 element, Decoded value) {
    uint note = parameters.extra == extraNotFinite && !value.finite ? notFiniteFlag(value) : 0u;
    if (parameters.extra > extraNotFinite) {
        uvec2 key = extremeKey(element, parameters.format, parameters.extra);
        if (parameters.refines != 0u) {
            refineCell(id, key);
            return;
        }
        note = parameters.format.bits < 64u ? key.x : key.y;
    }
    uint first;
    uvec3 amount = wordsOf(value, parameters.lowExponent, first);
    amount = value.finite ? amount : uvec3(0u);

    uint start;
    if (claim(id, start)) {
        uint end = start + 2u + parameters.sumWords;
        atomicAdd(table[start + 1u], 1u);
        addToTable(start + 2u + first, end, amount, value.negative);
        if (note != 0u && parameters.extra == extraNotFinite) {
            atomicOr(table[end], note);
        } else if (note != 0u) {
            atomicMax(table[end], note);
        }
        return;
    }
    countInCell(id, 1u);
    addToCells(sumOfCell(id) + first, sumOfCell(id) + parameters.sumWords, amount, value.negative);
    if (note != 0u) {
        noteInCell(id, note);
    }
}
