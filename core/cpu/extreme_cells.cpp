#include "core/cpu/extreme_cells.h"

#include "core/cpu/row_loop.h"
#include "core/cpu/split.h"

namespace segscope::cpu {

void ExtremeCells::add(const std::uint32_t* ids, const Values& values, const Values& alongside) {
    Block<std::uint32_t> keys;
    extremeKeys(values, layout_.extra == Extra::Min, keys);
    Cell* cells = cells_.local();
    forEachRow(ids, values, alongside, std::span(cells, count_), 1, [cells, ids, &keys](std::size_t i) {
        Cell& cell = cells[ids[i]];
        cell.key = std::max(cell.key, keys[i]);
        ++cell.rows;
    });
}

void ExtremeCells::read(std::size_t first, std::span<Limb> cells) const {
    cells_.forEach([&](const Cell* own) {
        for (std::size_t i = 0; i < cells.size() / 2; ++i) {
            cells[2 * i] += own[first + i].rows;
            cells[2 * i + 1] = std::max<Limb>(cells[2 * i + 1], own[first + i].key);
        }
    });
}

} // namespace segscope::cpu
