#include "core/cpu/blocks.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace segscope::cpu {

void forEachBlock(std::size_t rows, std::size_t bytesPerThread, const Options& options,
                  const Progress& progress, const BlockWork& work) {
    using Blocks = tbb::blocked_range<std::size_t>;
    constexpr std::size_t blocksPerTask = 16;
    const auto blocksIn = [](std::size_t count) { return (count + blockRows - 1) / blockRows; };

    const auto wanted = static_cast<std::size_t>(
        options.threads > 0 ? options.threads : tbb::this_task_arena::max_concurrency());
    const std::size_t affordable = options.cellBytes / std::max<std::size_t>(bytesPerThread, 1);
    tbb::task_arena arena(
        static_cast<int>(std::clamp<std::size_t>(affordable, 1, std::min(wanted, maxThreads))));

    forEachChunk(rows, blocksIn(options.chunkRows) * blockRows, progress,
                 [&](std::size_t first, std::size_t count) {
                     arena.execute([&] {
                         tbb::parallel_for(
                             Blocks(blocksIn(first), blocksIn(first + count), blocksPerTask),
                             [&](const Blocks& blocks) {
                                 for (std::size_t block = blocks.begin(); block != blocks.end(); ++block) {
                                     work(block * blockRows, std::min(blockRows, rows - block * blockRows));
                                 }
                             });
                     });
                 });
}

std::size_t placeOfThread() {
    return static_cast<std::size_t>(tbb::this_task_arena::current_thread_index());
}

} // namespace segscope::cpu
