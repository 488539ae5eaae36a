#include "core/cpu/counter.h"

#include "core/cpu/row_loop.h"
#include "core/platform/compiler.h"

namespace segscope::cpu {

void Counter::add(std::span<const std::uint32_t> ids) {
    const auto addToTotal = [this](std::uint32_t id, Limb rows) {
        addToLimb<Sharing::Shared>(totals_.elements<Limb>()[id], rows);
    };
    if (allInOneCell(ids)) {
        addToTotal(ids.front(), ids.size());
        return;
    }
    std::uint8_t* cells = cells_.local();
    const auto count = [&addToTotal, cells, carries = cells + size_](std::uint32_t id) {
        if (rarely(++cells[id] == 0) && ++carries[id] == 0) {
            addToTotal(id, 65'536);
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

void Counter::read(std::size_t first, std::span<Limb> counts) const {
    std::ranges::copy(totals_.elements<Limb>().subspan(first, counts.size()), counts.begin());
    cells_.forEach([first, counts, size = size_](const std::uint8_t* cells) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            counts[i] += cells[first + i] + 256U * cells[size + first + i];
        }
    });
}

} // namespace segscope::cpu
