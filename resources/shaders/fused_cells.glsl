// The grid's cells (core/sum/cell.h), for fused.comp. A count that cannot wrap may be a single word.

layout(std430, binding = 5) buffer Cells { uint words[]; };

#if defined(ATOMIC64)
layout(std430, binding = 5) buffer Limbs { uint64_t limbs[]; };

// As DEFINE_ADD_WORDS, two words at a time. A sum starts and ends at an even word.
void addToCells(uint word, uint end, uvec3 amount, bool negative) {
    uvec4 aligned = word % 2u == 0u ? uvec4(amount, 0u) : uvec4(0u, amount);
    uint64_t next = uint64_t(aligned.y) << 32 | aligned.x;
    uint64_t above = uint64_t(aligned.w) << 32 | aligned.z;
    uint64_t carry = 0ul;
    for (uint limb = word / 2u; limb < end / 2u && (next | above | carry) != 0ul; ++limb) {
        uint64_t part = next + carry;
        carry = part < carry ? 1ul : 0ul;
        if (part != 0ul && limb + 1u == end / 2u) {
            atomicAdd(limbs[limb], negative ? 0ul - part : part);
        } else if (part != 0ul) {
            uint64_t before = atomicAdd(limbs[limb], negative ? 0ul - part : part);
            carry = (negative ? before < part : before + part < before) ? 1ul : 0ul;
        }
        next = above;
        above = 0ul;
    }
}
#else
DEFINE_ADD_WORDS(addToCells, words)
#endif

uint sumOfCell(uint id) {
    return id * parameters.cellWords + 2u;
}

// An atomic whose result is not read need not be waited for.
void countInCell(uint id, uint rows) {
    uint cell = id * parameters.cellWords;
    if (parameters.countsWrap == 0u) {
        atomicAdd(words[cell], rows);
    } else if (atomicAdd(words[cell], rows) + rows < rows) {
        atomicAdd(words[cell + 1u], 1u);
    }
}

// `note` has the flags of values that are not finite, or the highest word of an extreme's key.
void noteInCell(uint id, uint note) {
    uint word = sumOfCell(id) + parameters.sumWords;
    if (parameters.extra == extraNotFinite) {
        atomicOr(words[word], note);
    } else if (parameters.format.bits < 64u) {
        atomicMax(words[word], note);
    } else if (atomicMax(words[word + 1u], note) < note) {
        atomicAnd(words[word], 0u);
    }
}

// Once the high words of 64-bit keys have settled, the rows that have them decide the low ones.
void refineCell(uint id, uvec2 key) {
    uint word = sumOfCell(id) + parameters.sumWords;
    if (words[word + 1u] == key.y) {
        atomicMax(words[word], key.x);
    }
}
