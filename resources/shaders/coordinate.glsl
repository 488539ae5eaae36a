// The type of a coordinate, which the build chooses: Value, with isFinite(), atLeast() and approximately().

#if defined(FLOAT32)

// The bits of a float32.
#define Value uint

bool isFinite(Value value) {
    return (value & 0x7f800000u) != 0x7f800000u;
}

// An integer in the same order as the float, and the same for both zeros.
int keyOf(Value value) {
    int magnitude = int(value & 0x7fffffffu);
    return int(value) < 0 ? -magnitude : magnitude;
}

bool atLeast(Value a, Value b) {
    return keyOf(a) >= keyOf(b);
}

float approximately(Value value) {
    return uintBitsToFloat(value);
}

#elif defined(FLOAT64)

// The bits of a float64: x is the low word, and y the high.
#define Value uvec2

bool isFinite(Value value) {
    return (value.y & 0x7ff00000u) != 0x7ff00000u;
}

// A signed 64-bit integer in the same order as the float, and the same for both zeros.
uvec2 keyOf(Value value) {
    uint high = value.y & 0x7fffffffu;
    return int(value.y) < 0 ? uvec2(0u - value.x, ~high + (value.x == 0u ? 1u : 0u)) : value;
}

bool atLeast(Value a, Value b) {
    uvec2 left = keyOf(a);
    uvec2 right = keyOf(b);
    return left.y == right.y ? left.x >= right.x : int(left.y) > int(right.y);
}

// Cut to float32. Only the first guess of a search depends on it.
float approximately(Value value) {
    int exponent = clamp(int((value.y >> 20) & 0x7ffu) - (1023 - 127), 0, 254);
    uint fraction = ((value.y & 0xfffffu) << 3) | (value.x >> 29);
    return uintBitsToFloat((value.y & 0x80000000u) | (uint(exponent) << 23) | fraction);
}

#elif defined(LATTICE) || defined(IDS)

// Generated coordinates: whole lattice steps (core/data/gaussian.h). Ids have none, and any type will do.
#define Value int

bool isFinite(Value value) {
    return true;
}

bool atLeast(Value a, Value b) {
    return a >= b;
}

float approximately(Value value) {
    return float(value);
}

#endif
