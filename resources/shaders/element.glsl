// Array elements of any type (core/data/element.h), handled as integers, so that no driver can flush or round them.
//
// In a buffer, an element has two words if it has 64 bits, and otherwise one. Here it is a uvec2, low word
// first, and moved up so that its sign is always the top bit.

struct Format {
    uint bits;
    uint exponentBits; // 0 for integers
};

#define LOAD_ELEMENT(words, index, format)                                                                   \
    (format.bits == 64u ? uvec2(words[2u * (index)], words[2u * (index) + 1u])                               \
                        : uvec2(0u, words[index] << (32u - format.bits)))

const uint signBit = 0x80000000u;

// These take shifts of 0 to 63.
uvec2 shiftedLeft(uvec2 value, uint shift) {
    uint part = shift & 31u;
    uvec2 moved = uvec2(value.x << part, (value.y << part) | ((value.x >> 1) >> (31u - part)));
    return shift < 32u ? moved : uvec2(0u, moved.x);
}

uvec2 shiftedRight(uvec2 value, uint shift) {
    uint part = shift & 31u;
    uvec2 moved = uvec2((value.x >> part) | ((value.y << 1) << (31u - part)), value.y >> part);
    return shift < 32u ? moved : uvec2(moved.y, 0u);
}

bool isZero(uvec2 value) {
    return (value.x | value.y) == 0u;
}

bool isBelow(uvec2 a, uvec2 b) {
    return a.y == b.y ? a.x < b.x : a.y < b.y;
}

// ±magnitude * 2^exponent.
struct Decoded {
    uvec2 magnitude;
    int exponent;
    bool negative;
    bool finite;
    bool nan;
};

Decoded decode(uvec2 element, Format format) {
    bool negative = (element.y & signBit) != 0u;
    if (format.exponentBits == 0u) {
        uvec2 negated = uvec2(0u - element.x, ~element.y + (element.x == 0u ? 1u : 0u));
        return Decoded(negative ? negated : element, int(format.bits) - 64, negative, true, false);
    }
    uint leadingBit = 31u - format.exponentBits;
    uint lastField = (1u << format.exponentBits) - 1u;
    uint field = (element.y >> leadingBit) & lastField;
    uvec2 fraction = uvec2(element.x, element.y & ((1u << leadingBit) - 1u));
    // Denormals share the first normal exponent, and lack its leading bit.
    uvec2 magnitude = fraction | uvec2(0u, min(field, 1u) << leadingBit);
    int exponent = int(max(field, 1u)) - int(lastField >> 1) - int(32u + leadingBit);
    return Decoded(magnitude, exponent, negative, field != lastField, field == lastField && !isZero(fraction));
}

// Extra, in core/sum/cell.h.
const uint extraNotFinite = 1u;
const uint extraMin = 2u;

// What a cell notes of a NaN or an infinity.
uint notFiniteFlag(Decoded value) {
    return value.nan ? 1u : (value.negative ? 4u : 2u);
}

// Larger for the better candidate for a minimum or maximum, and largest for NaN.
uvec2 extremeKey(uvec2 element, Format format, uint extra) {
    Decoded value = decode(element, format);
    uvec2 key = value.negative && format.exponentBits != 0u ? ~element : element ^ uvec2(0u, signBit);
    key = extra == extraMin ? ~key : key;
    return shiftedRight(value.nan ? ~uvec2(0u) : key, 64u - format.bits);
}
