#include "core/sum/partial.h"

#include "core/platform/pages.h"

namespace segscope {
namespace {

/// One whose cells hold `terms` values of either layout. The order of the two makes no difference.
CellLayout layoutForBoth(const CellLayout& a, const CellLayout& b, std::uint64_t terms) {
    CellLayout both{.type = a.type == b.type ? a.type : ElementType::Float64,
                    .extra = std::max(a.extra, b.extra)};
    // A layout for nothing but zeros has no bits to make room for.
    const CellLayout& first = a.lowExponent < a.highExponent ? a : b;
    const CellLayout& second = b.lowExponent < b.highExponent ? b : first;
    both.lowExponent = std::min(first.lowExponent, second.lowExponent);
    both.highExponent = std::max(first.highExponent, second.highExponent);
    both.sumLimbs = a.sumLimbs == 0 ? 0 : both.limbsForSumOf(terms);
    return both;
}

/// Adds cells of another layout, which the target's must be able to hold.
void addCells(std::span<Limb> target, const CellLayout& to, std::span<const Limb> cells,
              const CellLayout& from) {
    if (to.limbs() == 1) {
        std::ranges::transform(cells, target, target.begin(), std::plus());
        return;
    }
    std::vector<Limb> moved(to.limbs());
    for (std::size_t i = 0; i < cells.size() / from.limbs(); ++i) {
        const std::span cell = cells.subspan(i * from.limbs(), from.limbs());
        if (cell[0] == 0) {
            continue;
        }
        std::ranges::fill(moved, 0);
        moved[0] = cell[0];
        addSum(std::span(moved).subspan(1, to.sumLimbs), to.lowExponent, cell.subspan(1, from.sumLimbs),
               from.lowExponent);
        if (from.extra == Extra::NotFinite || (from.extra != Extra::None && from.type == to.type)) {
            moved.back() = cell.back();
        } else if (from.extra != Extra::None) {
            const double extreme = numberOf(extremeOf(cell.back(), from), from.type);
            moved.back() = extremeKey(elementOf(extreme, to.type), formatOf(to.type), to.extra);
        }
        mergeCell(&target[i * to.limbs()], moved.data(), to);
    }
}

Ledger sumOf(Ledger a, const Ledger& b) {
    for (const auto line : {&Ledger::input, &Ledger::binned, &Ledger::noValue, &Ledger::badCell,
                            &Ledger::badRow, &Ledger::filtered}) {
        a.*line += b.*line;
    }
    std::ranges::transform(a.skipped, b.skipped, a.skipped.begin(), std::plus());
    return a;
}

} // namespace

Partial merge(const Partial& a, const Partial& b) {
    Partial both{.plan = a.plan, .cells = {}, .ledger = sumOf(a.ledger, b.ledger), .dropped = a.dropped};
    both.dropped.add(b.dropped);
    CellPlan& plan = both.plan;
    plan.layout = layoutForBoth(a.plan.layout, b.plan.layout,
                                static_cast<std::uint64_t>(std::max(both.ledger.input, both.ledger.binned)));
    plan.input.assign(plan.input.empty() ? 0 : plan.layout.limbs(), 0);
    both.cells = largeVector<Limb>(plan.cells() * plan.layout.limbs());
    for (const Partial* part : {&a, &b}) {
        addCells(both.cells, plan.layout, part->cells, part->plan.layout);
        addCells(plan.input, plan.layout, part->plan.input, part->plan.layout);
    }
    if (!plan.input.empty() && plan.layout.extra != Extra::None) {
        plan.input.back() = 0; // only its sum has a meaning
    }
    return both;
}

} // namespace segscope
