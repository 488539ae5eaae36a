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
    return data && (reduce != Reduce::Sum || initial || data->count == 0 ||
                    !allOf(*data, [](double value) { return value == 1; }));
}

std::uint64_t emptySegment(Reduce reduce, ElementType type) {
    if (reduce == Reduce::Min) {
        return formatOf(type).largest();
    }
    return reduce == Reduce::Max ? formatOf(type).lowest() : 0;
}

CellPlan outlineCells(const Operation& operation, const Scatter& scatter) {
    const Values& data = operation.data.values;
    CellPlan plan{.shape = operation.resultShape,
                  .reduce = scatter.reduce,
                  .layout = {.type = data.type, .extra = extremeFor(scatter.reduce)},
                  .type = operation.resultType,
                  .empty = operation.empty ? elementOf(*operation.empty, operation.resultType)
                                           : emptySegment(scatter.reduce, operation.resultType)};
    if (!operation.name.empty()) {
        plan.operatorWidth = scatter.map.indexForEachItem ? 1 : scatter.map.width;
    }
    return plan;
}

CellPlan planCells(const Operation& operation, const Progress& progress) {
    const auto* scatter = std::get_if<Scatter>(&operation.step);
    if (scatter == nullptr) {
        return {};
    }
    const Values& data = operation.data.values;
    CellPlan plan = outlineCells(operation, *scatter);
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

void undoLowering(const Operation& operation, Answer& answer) {
    if (!operation.lowering) {
        return;
    }
    const Lowering& lowering = *operation.lowering;
    const IndexMap& map = std::get<Scatter>(operation.step).map;
    const auto unit = static_cast<std::int64_t>(operation.name.empty() ? map.itemsPerIndex() : 1);
    Ledger& ledger = answer.ledger;
    ledger.input -= lowering.initial * unit;
    ledger.binned -= (lowering.initial - lowering.initialDropped) * unit;
    ledger[Skip::BadId] -= (lowering.ignored + lowering.initialDropped) * unit;
    ledger.ignored = lowering.ignored * unit;
    if (answer.weights) {
        answer.weights->ignored = lowering.ignoredWeight;
        answer.weights->skipped[static_cast<std::size_t>(Skip::BadId)] -= lowering.ignoredWeight;
    }
    if (!operation.name.empty()) {
        answer.dropped.negative -= lowering.ignored + lowering.initialDropped;
        answer.values = lowering.order.fromOwn(answer.shown());
    } else if (lowering.initial != 0) {
        std::vector<std::int64_t> counts(answer.rowCounts().begin(), answer.rowCounts().end());
        const std::uint64_t first = map.indexCount() - static_cast<std::uint64_t>(lowering.initial);
        for (std::size_t bin = 0; bin < counts.size(); ++bin) {
            counts[bin] -= map.indices.values.integerAt(first + bin / map.itemsPerIndex()) >= 0 ? 1 : 0;
        }
        answer.counts = arrayOf(std::move(counts), operation.resultShape);
    }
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
    if (const std::optional<Lowering>& lowering = operation.lowering) {
        return std::format("{} {} out of range for shape {}; the first is {}", counted(tally.bad, "id"),
                           tally.bad == 1 ? "is" : "are", formatShape(lowering->order.shape),
                           lowering->firstBadIndex);
    }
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
