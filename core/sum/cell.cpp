#include "core/sum/cell.h"

namespace segscope {

void mergeCell(Limb* cell, const Limb* other, const CellLayout& layout) {
    if (other[0] == 0) {
        return;
    }
    cell[0] += other[0];
    addSum({cell + 1, layout.sumLimbs}, {other + 1, layout.sumLimbs});
    if (const std::size_t last = layout.limbs() - 1; layout.extra != Extra::None) {
        cell[last] =
            layout.extra == Extra::NotFinite ? cell[last] | other[last] : std::max(cell[last], other[last]);
    }
}

std::optional<std::uint64_t> valueOfCell(const Limb* cell, const CellLayout& layout, Reduce reduce,
                                         ElementType type) {
    const ElementFormat& from = formatOf(layout.type);
    const ElementFormat& to = formatOf(type);
    const Limb extra = layout.extra == Extra::None ? 0 : cell[layout.limbs() - 1];
    if (extremeFor(reduce) != Extra::None) {
        const std::uint64_t value = extremeOf(extra, layout);
        if (from.isNan(value)) {
            return to.nan();
        }
        return type == layout.type ? value : elementOf(numberOf(value, layout.type), type);
    }
    if (layout.extra == Extra::NotFinite && extra != 0) {
        if (extra == flags::positiveInfinity || extra == flags::negativeInfinity) {
            return to.infinity() | (extra == flags::negativeInfinity ? to.signBit() : 0);
        }
        return to.nan();
    }
    return roundSum({cell + 1, layout.sumLimbs}, layout.lowExponent, reduce == Reduce::Mean ? cell[0] : 1,
                    type);
}

std::vector<Pass> planPasses(std::uint32_t cells, const CellLayout& layout, std::size_t bytes,
                             const Progress& progress) {
    const std::size_t most = std::max<std::size_t>(bytes / layout.bytes(), 1);
    const std::size_t count = std::max<std::size_t>((cells + most - 1) / most, 1);
    std::vector<Pass> passes;
    passes.reserve(count);
    for (std::size_t pass = 0; pass < count; ++pass) {
        passes.push_back({.first = static_cast<std::uint32_t>(pass * most),
                          .count = static_cast<std::uint32_t>(std::min(most, cells - pass * most)),
                          .progress = [=](std::uint64_t done, std::uint64_t total) {
                              progress(pass * total + done, count * total);
                          }});
    }
    return passes;
}

} // namespace segscope
