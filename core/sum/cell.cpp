#include "core/sum/cell.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <limits>

namespace segscope {
namespace {

using Indices = tbb::blocked_range<std::size_t>;
constexpr std::size_t valuesPerTask = std::size_t{1} << 16U;

/// The exponents between which the finite values have their bits.
struct Spread {
    int low = std::numeric_limits<int>::max();
    int high = std::numeric_limits<int>::min(); ///< one past the highest
    bool notFinite = false;
};

Spread spreadOf(const Values& values) {
    const auto scan = [&](const Indices& indices, Spread spread) {
        withElementType(values.type, [&]<ElementType Type> {
            for (std::size_t i = indices.begin(); i != indices.end(); ++i) {
                const std::uint64_t value = values.at<Type>(i);
                if (!formatOf(Type).isFinite(value)) {
                    spread.notFinite = true;
                } else if (const Decoded term = decode(value, formatOf(Type)); term.magnitude != 0) {
                    spread.low = std::min(spread.low, term.exponent + std::countr_zero(term.magnitude));
                    spread.high =
                        std::max(spread.high, term.exponent + 64 - std::countl_zero(term.magnitude));
                }
            }
        });
        return spread;
    };
    return tbb::parallel_reduce(Indices(0, values.count, valuesPerTask), Spread{}, scan,
                                [](Spread a, Spread b) {
                                    return Spread{.low = std::min(a.low, b.low),
                                                  .high = std::max(a.high, b.high),
                                                  .notFinite = a.notFinite || b.notFinite};
                                });
}

CellLayout sumLayout(const Values& values, std::uint64_t terms) {
    const Spread spread = spreadOf(values);
    CellLayout layout{
        .type = values.type, .sumLimbs = 1, .extra = spread.notFinite ? Extra::NotFinite : Extra::None};
    if (spread.low < spread.high) {
        layout.lowExponent = formatOf(values.type).isFloat() ? spread.low : 0;
        // Room for the largest value, as many times as there are terms, and a sign.
        const int bits = spread.high - layout.lowExponent + (64 - std::countl_zero(terms)) + 1;
        layout.sumLimbs = static_cast<std::uint32_t>(bits + 63) / 64;
    }
    return layout;
}

Extra extremeFor(Reduce reduce) {
    if (reduce == Reduce::Min) {
        return Extra::Min;
    }
    return reduce == Reduce::Max ? Extra::Max : Extra::None;
}

} // namespace

CellLayout segmentLayout(const Values& values, std::uint64_t terms, Reduce reduce) {
    const Extra extreme = extremeFor(reduce);
    return extreme == Extra::None ? sumLayout(values, terms)
                                  : CellLayout{.type = values.type, .extra = extreme};
}

CellLayout heatmapLayout(const Values& weights, Reduce reduce) {
    CellLayout layout = sumLayout(weights, weights.count);
    layout.extra = extremeFor(reduce);
    return layout;
}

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

std::vector<Limb> cellOfAll(const Values& values, const CellLayout& layout) {
    return tbb::parallel_reduce(
        Indices(0, values.count, valuesPerTask), std::vector<Limb>(layout.limbs()),
        [&](const Indices& indices, std::vector<Limb> cell) {
            withElementType(values.type, [&]<ElementType Type> {
                for (std::size_t i = indices.begin(); i != indices.end(); ++i) {
                    addToCell<Type>(cell.data(), layout, values.at<Type>(i));
                }
            });
            return cell;
        },
        [&](std::vector<Limb> cell, const std::vector<Limb>& other) {
            mergeCell(cell.data(), other.data(), layout);
            return cell;
        });
}

std::optional<std::uint64_t> valueOfCell(const Limb* cell, const CellLayout& layout, Reduce reduce,
                                         ElementType type) {
    const ElementFormat& from = formatOf(layout.type);
    const ElementFormat& to = formatOf(type);
    const Limb extra = layout.extra == Extra::None ? 0 : cell[layout.limbs() - 1];
    if (extremeFor(reduce) != Extra::None) {
        const std::uint64_t value =
            fromOrderKey(reduce == Reduce::Min ? extra ^ from.allBits() : extra, from);
        if (from.isNan(value)) {
            return to.nan();
        }
        return type == layout.type
                   ? value
                   : std::bit_cast<std::uint64_t>(static_cast<double>(numberOf(value, layout.type)));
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
