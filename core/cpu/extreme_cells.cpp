#include "core/cpu/extreme_cells.h"

#include "core/cpu/row_loop.h"
#include "core/cpu/split.h"

#include <tbb/parallel_for.h>

namespace segscope::cpu {

void ExtremeCells::add(const std::uint32_t* ids, const Values& values, const Values& alongside) {
    Block<std::uint32_t> keys;
    extremeKeys(values, layout_.extra == Extra::Min, keys);
    std::uint64_t* words = words_.local();
    forEachRow(ids, values, alongside, std::span(words, count_), 1, [&](std::size_t i) {
        std::uint64_t& word = words[ids[i]];
        word = std::max(word, std::uint64_t{keys[i]} << 32U | static_cast<std::uint32_t>(word)) + 1;
    });
}

std::vector<Limb> ExtremeCells::finish() const {
    std::vector<Limb> cells = largeVector<Limb>(std::size_t{2} * count_);
    words_.forEach([&](const std::uint64_t* words) {
        tbb::parallel_for(std::size_t{0}, std::size_t{count_}, [&](std::size_t id) {
            cells[2 * id] += static_cast<std::uint32_t>(words[id]);
            cells[2 * id + 1] = std::max(cells[2 * id + 1], words[id] >> 32U);
        });
    });
    return cells;
}

} // namespace segscope::cpu
