#include "core/cpu/counter.h"

#include <atomic>

namespace segscope::cpu {

Counter::Counter(Shape shape)
    : histogram_{.grid = Grid(shape), .ledger = {}}, cells_(shape.bins() + skipCount) {}

std::int64_t& Counter::totalOf(std::size_t id) {
    const auto counts = histogram_.grid.counts();
    return id < counts.size() ? counts[id] : histogram_.ledger.skipped[id - counts.size()];
}

void Counter::add(std::span<const std::uint32_t> ids) {
    std::uint8_t* cells = cells_.local();
#pragma GCC unroll 8
    for (const std::uint32_t id : ids) {
        if (++cells[id] == 0) [[unlikely]] {
            std::atomic_ref(totalOf(id)).fetch_add(256, std::memory_order_relaxed);
        }
    }
}

Histogram Counter::finish() && {
    const auto addCells = [](std::span<std::int64_t> totals, const std::uint8_t* cells) {
        for (std::size_t i = 0; i < totals.size(); ++i) {
            totals[i] += cells[i];
        }
    };
    const auto counts = histogram_.grid.counts();
    for (const auto& cells : std::move(cells_).take()) {
        addCells(counts, cells.data());
        addCells(histogram_.ledger.skipped, cells.data() + counts.size());
    }
    histogram_.ledger.binned = histogram_.grid.total();
    return std::move(histogram_);
}

} // namespace segscope::cpu
