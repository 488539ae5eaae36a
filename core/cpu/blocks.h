#pragma once

#include "core/cpu/options.h"
#include "core/support/progress.h"

#include <array>

namespace segscope::cpu {

/// Rows pass through the stages a block at a time, which keeps every intermediate in the L1 cache. The
/// SIMD stages always fill a whole block; rows past the end of the input are never counted.
inline constexpr std::size_t blockRows = 1024;

template <class T>
struct alignas(64) Block : std::array<T, blockRows> {};

inline constexpr std::size_t maxThreads = 256;

using BlockWork = std::function<void(std::size_t first, std::size_t rows)>;

/// Calls `work` for each block of [0, rows) in parallel, and `progress` between chunks. Every block starts at
/// a multiple of `blockRows`. No more threads take part than can each have `bytesPerThread`.
void forEachBlock(std::size_t rows, std::size_t bytesPerThread, const Options& options,
                  const Progress& progress, const BlockWork& work);

/// Within that work, a number below `maxThreads` that no other thread has at the time.
[[nodiscard]] std::size_t placeOfThread();

} // namespace segscope::cpu
