// Exact sums, as integers of several 32-bit words.

// Defines a function that adds or subtracts up to three words, in an integer of `memory` that ends before word `end`.
// Each atomic returns the old word, so exactly one invocation sees each wrap and passes it on, in whatever order they
// run. The last word passes nothing on, and an atomic whose result is not read need not be waited for.
#define DEFINE_ADD_WORDS(name, memory)                                                                       \
    void name(uint word, uint end, uvec3 amount, bool negative) {                                            \
        uint carry = 0u;                                                                                     \
        for (; word < end && (amount.x | amount.y | amount.z | carry) != 0u; ++word) {                       \
            uint part = amount.x + carry;                                                                    \
            carry = part < carry ? 1u : 0u;                                                                  \
            if (part != 0u && word + 1u == end) {                                                            \
                atomicAdd(memory[word], negative ? 0u - part : part);                                        \
            } else if (part != 0u) {                                                                         \
                uint before = atomicAdd(memory[word], negative ? 0u - part : part);                          \
                carry = (negative ? before < part : before + part < before) ? 1u : 0u;                       \
            }                                                                                                \
            amount = uvec3(amount.yz, 0u);                                                                   \
        }                                                                                                    \
    }

// A value's magnitude as three words of a sum, from its word number `first` on.
uvec3 wordsOf(Decoded term, int lowExponent, out uint first) {
    // What lies below the sum's unit is all zeros.
    int shift = term.exponent - lowExponent;
    uvec2 magnitude = shiftedRight(term.magnitude, uint(max(-shift, 0)));
    uint up = uint(max(shift, 0));
    first = up / 32u;
    return uvec3(shiftedLeft(magnitude, up & 31u), (magnitude.y >> 1) >> (31u - (up & 31u)));
}
