#include "core/cpu/counter.h"

#include <atomic>

namespace segscope::cpu {

Counter::Counter(Shape shape)
    : histogram_{.grid = Grid(shape), .ledger = {}}, size_(shape.bins() + skipCount), cells_(2 * size_) {}

std::int64_t& Counter::totalOf(std::size_t id) {
    const auto counts = histogram_.grid.counts();
    return id < counts.size() ? counts[id] : histogram_.ledger.skipped[id - counts.size()];
}

void Counter::add(std::span<const std::uint32_t> ids) {
    // Adding to one cell again and again would wait for each store.
    if (ids.front() == ids.back() && std::equal(ids.begin() + 1, ids.end(), ids.begin())) {
        std::atomic_ref(totalOf(ids.front())).fetch_add(std::ssize(ids), std::memory_order_relaxed);
        return;
    }
    std::uint8_t* cells = cells_.local();
    const auto count = [this, cells, carries = cells + size_](std::uint32_t id) {
        if (__builtin_expect(static_cast<long>(++cells[id] == 0), 0) != 0 && ++carries[id] == 0) {
            std::atomic_ref(totalOf(id)).fetch_add(65'536, std::memory_order_relaxed);
        }
    };
    // Ids are loaded ahead of the stores, which might be to them for all that the compiler knows.
    std::size_t row = 0;
    for (std::array<std::uint32_t, 8> some{}; row + some.size() <= ids.size(); row += some.size()) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < some.size(); ++i) {
            some[i] = ids[row + i];
        }
#pragma GCC unroll 8
        for (const std::uint32_t id : some) {
            count(id);
        }
    }
    std::ranges::for_each(ids.subspan(row), count);
}

Histogram Counter::finish() && {
    const auto addCells = [size = size_](std::span<std::int64_t> totals, const std::uint8_t* cells) {
        for (std::size_t i = 0; i < totals.size(); ++i) {
            totals[i] += cells[i] + 256 * cells[size + i];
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
