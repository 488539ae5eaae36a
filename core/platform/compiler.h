#pragma once

#include <cstdint>

/// What standard C++20 lacks, as GCC and Clang spell it.
namespace segscope {

using Float16 = _Float16;
using Int128 = __int128_t;
using UInt128 = __uint128_t;

enum class Access : std::uint8_t { Read, Write };

/// Hints that the memory will soon be used. The address need not be valid. `Locality` runs from 0, for no
/// cache, to 3, for the nearest.
template <Access For = Access::Read, int Locality = 3>
[[gnu::always_inline]] inline void prefetch(const void* address) {
    __builtin_prefetch(address, static_cast<int>(For), Locality);
}

/// These store the result, and tell whether it wrapped.
[[gnu::always_inline]] inline bool addWraps(std::uint64_t a, std::uint64_t b, std::uint64_t& result) {
    return __builtin_add_overflow(a, b, &result);
}
[[gnu::always_inline]] inline bool multiplyWraps(std::uint64_t a, std::uint64_t b, std::uint64_t& result) {
    return __builtin_mul_overflow(a, b, &result);
}

/// For one part of a condition, where [[unlikely]] cannot go.
[[gnu::always_inline]] inline bool rarely(bool condition) {
    return __builtin_expect(static_cast<long>(condition), 0) != 0;
}

} // namespace segscope
