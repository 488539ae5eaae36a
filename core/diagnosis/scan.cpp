#include "core/diagnosis/scan.h"

#include "core/cpu/blocks.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <mutex>

namespace segscope::diagnosis {

namespace {

constexpr std::size_t chunkRows = std::size_t{1} << 17U;

/// Calls `use(offset, block)` for the blocks of rows [first, first + count), in parallel.
void readChunk(const Rows& rows, std::size_t first, std::size_t count, const auto& use) {
    constexpr std::size_t taskRows = 8 * cpu::blockRows;
    tbb::parallel_for(std::size_t{0}, count, taskRows, [&](std::size_t start) {
        cpu::Block<Row> block;
        for (std::size_t offset = start; offset < std::min(start + taskRows, count); offset += block.size()) {
            const auto part = std::span(block).first(std::min(block.size(), count - offset));
            rows.read(first + offset, part);
            use(offset, part);
        }
    });
}

struct Chunk {
    std::vector<std::uint32_t> bins;
    std::vector<double> values;
};

} // namespace

void forEachBlock(const Rows& rows, const Progress& progress,
                  const std::function<void(std::span<Row>)>& use) {
    forEachChunk(rows.count, chunkRows, progress, [&](std::size_t first, std::size_t count) {
        readChunk(rows, first, count, [&](std::size_t /*offset*/, std::span<Row> block) { use(block); });
    });
}

std::vector<std::uint64_t> scan(const Rows& rows, const Model& model, const Progress& progress,
                                const Landings& use) {
    const auto* prefix = model.find<Prefix>();
    std::vector<std::uint64_t> changed(model.faults().size());
    std::mutex mutex;
    // One chunk is added while the next is read.
    Chunk ready;
    Chunk next;
    forEachChunk(prefix != nullptr ? prefix->length : rows.count, chunkRows, progress,
                 [&](std::size_t first, std::size_t count) {
                     next.bins.resize(count);
                     next.values.resize(count);
                     const auto land = [&](std::size_t offset, std::span<Row> block) {
                         std::vector<std::uint64_t> here(changed.size());
                         model.land(block, rows.extent, std::span(next.bins).subspan(offset, block.size()),
                                    here);
                         std::ranges::transform(block, &next.values[offset], &Row::value);
                         const std::scoped_lock lock(mutex);
                         std::ranges::transform(changed, here, changed.begin(), std::plus());
                     };
                     tbb::parallel_invoke([&] { readChunk(rows, first, count, land); },
                                          [&] { use(ready.bins, ready.values); });
                     std::swap(ready, next);
                 });
    use(ready.bins, ready.values);

    if (const auto* padding = model.find<Padding>()) {
        use(std::vector(padding->values.size(), model.land(padding->row, rows.extent)), padding->values);
    }
    return changed;
}

} // namespace segscope::diagnosis
