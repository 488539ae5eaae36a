#pragma once

#include <array>
#include <cstdint>

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): four random words from a counter and a key.
namespace segscope::philox {

using Block = std::array<std::uint32_t, 4>;

inline constexpr int rounds = 10;
inline constexpr std::uint32_t multiplier0 = 0xD2511F53;
inline constexpr std::uint32_t multiplier1 = 0xCD9E8D57;
inline constexpr std::uint32_t keyStep0 = 0x9E3779B9;
inline constexpr std::uint32_t keyStep1 = 0xBB67AE85;

[[nodiscard]] constexpr std::uint32_t low(std::uint64_t value) {
    return static_cast<std::uint32_t>(value);
}

[[nodiscard]] constexpr std::uint32_t high(std::uint64_t value) {
    return static_cast<std::uint32_t>(value >> 32U);
}

[[nodiscard]] constexpr Block generate(Block counter, std::uint64_t key) {
    std::uint32_t key0 = low(key);
    std::uint32_t key1 = high(key);
    for (int round = 0; round < rounds; ++round) {
        const std::uint64_t product0 = std::uint64_t{multiplier0} * counter[0];
        const std::uint64_t product1 = std::uint64_t{multiplier1} * counter[2];
        counter = {high(product1) ^ counter[1] ^ key0, low(product1), high(product0) ^ counter[3] ^ key1,
                   low(product0)};
        key0 += keyStep0;
        key1 += keyStep1;
    }
    return counter;
}

} // namespace segscope::philox
