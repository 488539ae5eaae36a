#include "core/scatter/operation.h"

#include "core/sum/value_statistics.h"

#include <format>

namespace segscope::ops {
namespace {

bool isConstant(const Values& values) {
    for (std::size_t i = 1; i < values.count; ++i) {
        if (values[i] != values[0]) {
            return false;
        }
    }
    return values.count != 0;
}

} // namespace

std::optional<Values> SegmentArrays::values() const {
    if (data && data->count < items() && isConstant(*data)) {
        return Values{.data = data->data, .count = items(), .type = data->type, .stride = 0};
    }
    return data ? std::optional(data->slice(0, std::min(data->count, items()))) : std::nullopt;
}

bool SegmentArrays::weighted() const {
    return data && (data->count == 0 || !allOf(*data, [](double value) { return value == 1; }));
}

std::uint64_t emptySegment(Reduce reduce, ElementType type) {
    if (reduce == Reduce::Min) {
        return formatOf(type).largest();
    }
    return reduce == Reduce::Max ? formatOf(type).lowest() : 0;
}

CellPlan planCells(const Operation& operation, const Progress& progress) {
    const auto* scatter = std::get_if<Scatter>(&operation.step);
    if (scatter == nullptr) {
        return {};
    }
    const Values& data = operation.data.values;
    CellPlan plan{.shape = operation.resultShape,
                  .reduce = scatter->reduce,
                  .layout = {.type = data.type, .extra = extremeFor(scatter->reduce)},
                  .type = operation.resultType,
                  .empty = emptySegment(scatter->reduce, operation.resultType),
                  .operatorWidth = operation.name.empty() ? std::nullopt : std::optional(scatter->map.width)};
    if (plan.reduce == Reduce::Sum || plan.reduce == Reduce::Mean) {
        const ValueStatistics statistics(data, progress);
        plan.layout = statistics.sumLayout(plan.operatorWidth ? scatter->map.indexCount() : scatter->items());
        plan.layout.extra = scatter->skipsNotFinite ? Extra::None : plan.layout.extra;
        plan.input = plan.operatorWidth ? std::vector<Limb>() : statistics.total(plan.layout);
        plan.allFinite = statistics.allFinite();
    }
    return plan;
}

Ledger ledgerOf(const Operation& operation, const Scatter& scatter, const IndexTally& dropped) {
    if (operation.name.empty()) {
        return {.input = static_cast<std::int64_t>(scatter.map.items()),
                .noValue = static_cast<std::int64_t>(scatter.itemsWithoutValue)};
    }
    Ledger ledger{.input = static_cast<std::int64_t>(scatter.map.indexCount())};
    ledger[Skip::BadId] = dropped.negative + dropped.bad;
    return ledger;
}

Answer answerOf(Array result, std::uint64_t rows, const IndexTally& dropped) {
    Ledger ledger{.input = static_cast<std::int64_t>(rows)};
    ledger[Skip::BadId] = dropped.negative + dropped.bad;
    ledger.binned = ledger.unaccounted();
    return {.values = std::move(result), .ledger = ledger, .dropped = dropped};
}

std::string describeBadIndices(const Operation& operation, const IndexTally& tally) {
    const auto* gather = std::get_if<Gather>(&operation.step);
    const IndexMap& map = gather != nullptr ? gather->map : std::get<Scatter>(operation.step).map;
    const std::size_t depth = map.bounds.size();
    std::string index = listed(std::views::iota(std::size_t{0}, depth), [&](std::size_t axis) {
        return std::to_string(map.indices.values.integerAt(tally.firstBad * depth + axis));
    });
    // Segment ids are single numbers; scatter indices have an axis of their own.
    std::span<const std::uint64_t> places = map.indices.shape;
    if (!map.dropNegative) {
        index = '[' + index + ']';
        places = places.first(places.size() - 1);
    }
    return std::format("{} of {} {} {} out of range for shape {}; the first is {}{} = {}", grouped(tally.bad),
                       grouped(map.indexCount()), map.name, tally.bad == 1 ? "is" : "are",
                       formatShape(gather != nullptr ? operation.data.shape : operation.resultShape),
                       map.name, places.empty() ? "" : formatPlace(placeOf(tally.firstBad, places)), index);
}

} // namespace segscope::ops
