#include "core/cpu/counter.h"
#include "core/platform/compiler.h"

#include <atomic>

namespace segscope::cpu {

void Counter::add(std::span<const std::uint32_t> ids) {
    // Adding to one cell again and again would wait for each store.
    if (ids.front() == ids.back() && std::equal(ids.begin() + 1, ids.end(), ids.begin())) {
        std::atomic_ref(totals_[ids.front()]).fetch_add(ids.size(), std::memory_order_relaxed);
        return;
    }
    std::uint8_t* cells = cells_.local();
    const auto count = [this, cells, carries = cells + totals_.size()](std::uint32_t id) {
        if (rarely(++cells[id] == 0) && ++carries[id] == 0) {
            std::atomic_ref(totals_[id]).fetch_add(65'536, std::memory_order_relaxed);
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

std::vector<Limb> Counter::finish() && {
    const std::span totals(totals_);
    for (const auto& own : std::move(cells_).take()) {
        const std::uint8_t* cells = own.data();
        for (std::size_t i = 0; i < totals.size(); ++i) {
            totals[i] += cells[i] + 256U * cells[totals.size() + i];
        }
    }
    return std::move(totals_);
}

} // namespace segscope::cpu
