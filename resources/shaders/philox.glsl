// Philox4x32-10, as in core/data/philox.h.

// The upper word of a * b, from 16-bit halves: umulExtended translates to broken HLSL.
uint multiplyHigh(uint a, uint b) {
    uint aLow = a & 0xffffu;
    uint aHigh = a >> 16;
    uint bLow = b & 0xffffu;
    uint bHigh = b >> 16;
    uint first = aHigh * bLow + ((aLow * bLow) >> 16);
    uint second = aLow * bHigh + (first & 0xffffu);
    return aHigh * bHigh + (first >> 16) + (second >> 16);
}

uvec4 philox(uvec4 counter, uvec2 key) {
    const uint multiplier0 = 0xD2511F53u;
    const uint multiplier1 = 0xCD9E8D57u;
    for (int i = 0; i < 10; ++i) {
        counter = uvec4(multiplyHigh(multiplier1, counter.z) ^ counter.y ^ key.x, multiplier1 * counter.z,
                        multiplyHigh(multiplier0, counter.x) ^ counter.w ^ key.y, multiplier0 * counter.x);
        key += uvec2(0x9E3779B9u, 0xBB67AE85u);
    }
    return counter;
}
