#include "core/cpu/engine.h"

#include "core/cpu/counter.h"
#include "core/cpu/generate.h"
#include "core/cpu/locate.h"
#include "core/cpu/locator.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace segscope::cpu {
namespace {

using Blocks = tbb::blocked_range<std::size_t>;

/// Each thread counts in a byte a bin, so the largest grids get fewer threads.
constexpr std::size_t threadMemoryLimit = std::size_t{1} << 29U;

/// Calls `use(first, rows)` for each block of `totalRows`, in parallel.
void forEachBlock(std::size_t totalRows, const auto& use) {
    constexpr std::size_t blocksPerTask = 16;
    tbb::parallel_for(Blocks(0, (totalRows + blockRows - 1) / blockRows, blocksPerTask),
                      [&](const Blocks& blocks) {
                          for (std::size_t block = blocks.begin(); block != blocks.end(); ++block) {
                              use(block * blockRows, std::min(blockRows, totalRows - block * blockRows));
                          }
                      });
}

void count(const GeneratedChunk& samples, const Locator<std::int32_t>& locator, Counter& counter) {
    // Samples are made in pairs, so a chunk that starts inside a pair makes one more than it counts.
    const std::size_t lead = samples.first % 2;
    forEachBlock(lead + samples.rows, [&](std::size_t first, std::size_t rows) {
        Block<std::int32_t> x;
        Block<std::int32_t> y;
        Block<std::uint32_t> ids;
        generateBlock(samples.gaussian, samples.first - lead + first, x, y);
        locator.locate(x.data(), y.data(), ids);
        counter.add(std::span(ids.data(), rows).subspan(first == 0 ? lead : 0));
    });
}

/// A whole block of consecutive values: the column's own where it has them, else a copy in `scratch`.
template <class T>
const T* wholeBlock(Column<T> column, std::size_t rowsLeft, Block<T>& scratch) {
    if (column.stride == 1 && rowsLeft >= blockRows) {
        return column.data;
    }
    if (column.stride == 2 && rowsLeft > blockRows) {
        everyOther(column.data, scratch);
        return scratch.data();
    }
    for (std::size_t row = 0; row < blockRows; ++row) {
        scratch[row] = row < rowsLeft ? column[row] : T{};
    }
    return scratch.data();
}

template <class T>
void count(const StoredChunk<T>& points, const Locator<T>& locator, Counter& counter) {
    forEachBlock(points.rows, [&](std::size_t first, std::size_t rows) {
        Block<T> x;
        Block<T> y;
        Block<std::uint32_t> ids;
        locator.locate(wholeBlock(points.x.from(first), points.rows - first, x),
                       wholeBlock(points.y.from(first), points.rows - first, y), ids);
        counter.add({ids.data(), rows});
    });
}

} // namespace

Histogram bin(const Source& source, const Binning& binning, const Progress& progress,
              const Options& options) {
    const Shape shape = shapeOf(binning);
    const int threads = options.threads > 0 ? options.threads : tbb::this_task_arena::max_concurrency();
    tbb::task_arena arena(std::min(threads, static_cast<int>(threadMemoryLimit / shape.bins())));

    Counter counter(shape);
    source.visit([&](const auto& all) {
        const Locator locator(thresholdsFor(all, binning), shape);
        forEachSlice(all, options.chunkRows, progress,
                     [&](const auto& chunk) { arena.execute([&] { count(chunk, locator, counter); }); });
    });
    Histogram histogram = std::move(counter).finish();
    histogram.ledger.input = static_cast<std::int64_t>(source.rows());
    return histogram;
}

} // namespace segscope::cpu
