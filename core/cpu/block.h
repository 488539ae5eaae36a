#pragma once

#include <array>
#include <cstddef>

namespace segscope::cpu {

/// Rows pass through the stages a block at a time, which keeps every intermediate in the L1 cache. The
/// SIMD stages always fill a whole block; rows past the end of the input are never counted.
inline constexpr std::size_t blockRows = 1024;

template <class T>
struct alignas(64) Block : std::array<T, blockRows> {};

} // namespace segscope::cpu
