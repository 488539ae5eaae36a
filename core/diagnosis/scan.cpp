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

/// The repeats of a row follow the chunk.
void select(Landed& chunk, std::span<const std::uint8_t> times, bool keepsDivisor) {
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (keepsDivisor) {
            chunk.values[i] *= times[i];
            continue;
        }
        if (times[i] == 0) {
            chunk.bins[i] = nowhere;
        }
        for (std::uint8_t extra = 1; extra < times[i]; ++extra) {
            chunk.bins.push_back(chunk.bins[i]);
            chunk.values.push_back(chunk.values[i]);
        }
    }
}

void copyChunk(Landed& chunk, const Landed& all, std::size_t first, const Model& model) {
    std::copy_n(&all.bins[first], chunk.bins.size(), chunk.bins.begin());
    std::copy_n(&all.values[first], chunk.values.size(), chunk.values.begin());
    model.route(chunk.bins);
}

} // namespace

std::shared_ptr<const Landed> landingsOf(const Rows& rows, const Progress& progress) {
    auto all = std::make_shared<Landed>(
        Landed{.bins = largeVector<std::uint32_t>(rows.count), .values = largeVector<double>(rows.count)});
    forEachChunk(rows.count, chunkRows, progress, [&](std::size_t first, std::size_t count) {
        readChunk(rows, first, count, [&](std::size_t offset, std::span<Row> block) {
            std::ranges::transform(block, &all->bins[first + offset],
                                   [&](const Row& row) { return row.binIn(rows.extent); });
            std::ranges::transform(block, &all->values[first + offset], &Row::value);
        });
    });
    return all;
}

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
    const bool kept = rows.landed && model.find<Relocation>() == nullptr && model.find<Misread>() == nullptr;
    std::mutex mutex;
    // One chunk is added while the next is read.
    Landed ready;
    Landed next;
    forEachChunk(
        prefix != nullptr ? prefix->length : rows.count, chunkRows, progress,
        [&](std::size_t first, std::size_t count) {
            next.bins.resize(count);
            next.values.resize(count);
            const auto land = [&](std::size_t offset, std::span<Row> block) {
                std::vector<std::uint64_t> here(changed.size());
                model.misread(first + offset, block);
                model.land(block, rows.extent, std::span(next.bins).subspan(offset, block.size()), here);
                std::ranges::transform(block, &next.values[offset], &Row::value);
                const std::scoped_lock lock(mutex);
                std::ranges::transform(changed, here, changed.begin(), std::plus());
            };
            tbb::parallel_invoke(
                [&] {
                    kept ? copyChunk(next, *rows.landed, first, model) : readChunk(rows, first, count, land);
                },
                [&] { use(ready.bins, ready.values); });
            if (const auto* selection = model.find<Selection>()) {
                select(next, std::span(*selection->times).subspan(first, count), selection->keepsDivisor);
            }
            std::swap(ready, next);
        });
    use(ready.bins, ready.values);

    if (const auto* padding = model.find<Padding>()) {
        Landed past;
        for (const Row& row : padding->rows) {
            past.bins.push_back(model.land(row, rows.extent));
            past.values.push_back(row.value);
        }
        use(past.bins, past.values);
    }
    return changed;
}

std::vector<std::uint64_t> gatherTerms(std::vector<Terms>& terms, std::size_t first, const Rows& rows,
                                       const Model& model, const Precision& accumulator,
                                       const Progress& progress) {
    const Reduction& reduction = model.reductionOf(rows);
    const auto addInitial = [&] {
        for (std::size_t i = 0; reduction.initial && i < terms.size(); ++i) {
            if (terms[i].count() == 0) {
                terms[i].add(reduction.initialOf(first + i, 0).value_or(0), accumulator);
            }
        }
    };
    if (!reduction.excludesInitial) {
        addInitial();
    }
    std::vector<std::uint64_t> changed = fill(
        terms, first, rows, model, progress,
        [accumulator](Terms& cell, double value, std::uint32_t /*bin*/) { cell.add(value, accumulator); });
    addInitial();
    return changed;
}

} // namespace segscope::diagnosis
