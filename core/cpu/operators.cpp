#include "core/cpu/engine.h"

#include "core/cpu/locate.h"
#include "core/cpu/reduction.h"
#include "core/cpu/split.h"
#include "core/cpu/wide_rows.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace segscope::cpu {
namespace {

using namespace ops;

constexpr std::uint32_t nowhere = ~0U;

/// The first position of a slice, or `nowhere`.
std::uint32_t startOf(const IndexMap& map, std::uint64_t slice, IndexTally& dropped) {
    std::uint64_t start = 0;
    std::size_t next = slice * map.bounds.size();
    for (const std::uint64_t bound : map.bounds) {
        const std::int64_t index = map.indices.values.integerAt(next++);
        if (index < 0 || std::cmp_greater_equal(index, bound)) [[unlikely]] {
            dropped.add(index < 0 && map.dropNegative ? IndexTally{.negative = 1}
                                                      : IndexTally{.bad = 1, .firstBad = slice});
            return nowhere;
        }
        start = start * bound + static_cast<std::uint64_t>(index);
    }
    return map.width == 0 ? nowhere : static_cast<std::uint32_t>(start * map.width);
}

/// The positions of a block of items. A dropped slice is tallied by the block that has its first item.
IndexTally resolve(const IndexMap& map, std::size_t first, std::size_t count,
                   Block<std::uint32_t>& positions) {
    IndexTally dropped;
    IndexTally alreadyTallied;
    const std::uint64_t width = map.itemsPerIndex();
    if (map.width == 1 && map.bounds.size() == 1 &&
        narrowIds(map.indices.values.slice(first, count), static_cast<std::uint32_t>(map.bounds[0]),
                  positions)) {
        return dropped;
    }
    if (width == 1) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t start = startOf(map, first + i, dropped);
            positions[i] = start == nowhere || !map.indexForEachItem
                               ? start
                               : start + static_cast<std::uint32_t>((first + i) % map.width);
        }
        return dropped;
    }
    std::uint64_t column = first % width;
    for (std::uint64_t slice = first / width, i = 0; i < count; ++slice, column = 0) {
        const std::uint32_t start = startOf(map, slice, column == 0 ? dropped : alreadyTallied);
        for (; column < width && i < count; ++column, ++i) {
            positions[i] = start == nowhere ? nowhere : start + static_cast<std::uint32_t>(column);
        }
    }
    return dropped;
}

class SharedTally {
public:
    void add(const IndexTally& part) {
        if (part != IndexTally{}) {
            const std::scoped_lock lock(mutex_);
            total_.add(part);
        }
    }

    [[nodiscard]] IndexTally total() const { return total_; }

private:
    std::mutex mutex_;
    IndexTally total_;
};

/// Calls `use(i, bits)` for a block of items.
IndexTally gather(const Values& data, const IndexMap& map, std::size_t first, std::size_t count,
                  const auto& use) {
    Block<std::uint32_t> positions;
    const IndexTally dropped = resolve(map, first, count, positions);
    withElementType(data.type, [&]<ElementType Type> {
        for (std::size_t i = 0; i < count; ++i) {
            use(i, positions[i] == nowhere ? 0 : data.at<Type>(positions[i]));
        }
    });
    return dropped;
}

Answer scatterIntoCells(const Operation& operation, const Scatter& scatter, const Progress& progress,
                        const Options& options, const CellPlan& cells) {
    const Values& data = operation.data.values;
    AnswerBuilder builder(cells);
    const CellPlan& plan = builder.plan();
    const std::uint32_t bins = plan.bins();
    SharedTally dropped;
    const auto read = [&](const Pass& pass, std::size_t first, std::size_t count, RowBlock& block) {
        const IndexTally tally = resolve(scatter.map, first, count, block.cells);
        if (pass.first == 0 && plan.operatorWidth) {
            dropped.add(tally);
        }
        if (!plan.operatorWidth) {
            std::replace(block.cells.begin(), block.cells.begin() + count, nowhere,
                         skippedId(bins, Skip::BadId));
        }
        if (scatter.source) {
            // Each element sits at the start of a uint64.
            gather(data, *scatter.source, first, count,
                   [&](std::size_t i, std::uint64_t bits) { block.scratch[i] = bits; });
            block.values = {
                .data = std::as_bytes(std::span(block.scratch)).data(),
                .count = count,
                .type = data.type,
                .stride = static_cast<std::ptrdiff_t>(sizeof(std::uint64_t) / formatOf(data.type).bytes())};
        } else {
            block.values = scatter.map.width != 0 ? data.slice(first, count) : data.slice(0, 0);
            block.cellsFrom = scatter.map.width == 1
                                  ? std::optional(scatter.map.indices.values.slice(first, count))
                                  : std::nullopt;
        }
        if (scatter.skipsNotFinite && !plan.allFinite) {
            skipNotFinite(block, bins);
        }
    };
    reduceRows(scatter.items(), read, builder, progress, options);
    return std::move(builder).finish(ledgerOf(operation, scatter, dropped.total()), dropped.total());
}

Answer scatterWideRows(const Operation& operation, const Scatter& scatter, const Progress& progress,
                       const Options& options) {
    IndexMap ofRows = scatter.map;
    ofRows.width = 1;
    std::vector<std::uint32_t> segments(ofRows.indexCount());
    SharedTally dropped;
    forEachBlock(segments.size(), 0, options, ignoreProgress, [&](std::size_t first, std::size_t count) {
        Block<std::uint32_t> some;
        dropped.add(resolve(ofRows, first, count, some));
        std::copy_n(some.begin(), count, &segments[first]);
    });
    auto [sums, rows] = sumWideRows(operation, segments, progress, options);
    Answer answer{.values = std::move(sums),
                  .reduce = Reduce::Sum,
                  .ledger = ledgerOf(operation, scatter, dropped.total()),
                  .dropped = dropped.total()};
    answer.ledger.binned = static_cast<std::int64_t>(rows);
    return answer;
}

Answer runStep(const Operation& operation, const Scatter& scatter, const Progress& progress,
               const Options& options, const std::optional<CellPlan>& given) {
    if (hasWideRows(operation, options) && (!given || (given->rounds && !given->keepsPartial))) {
        return scatterWideRows(operation, scatter, progress, options);
    }
    const auto solve = std::bind_front(scatterIntoCells, std::cref(operation), std::cref(scatter),
                                       std::cref(progress), std::cref(options));
    if (!given && !operation.name.empty() && !scatter.source && !scatter.skipsNotFinite &&
        scatter.items() == operation.data.values.count) {
        if (std::optional<Answer> answer =
                solveByGuess(outlineCells(operation, scatter), operation.data.values, options, solve)) {
            return std::move(*answer);
        }
    }
    return solve(given ? *given : planCells(operation, progress));
}

Answer runStep(const Operation& operation, const Gather& step, const Progress& progress,
               const Options& options, const std::optional<CellPlan>& /*plan*/) {
    ArrayBuilder result(operation.resultType, operation.resultShape);
    SharedTally dropped;
    forEachBlock(step.map.items(), 0, options, progress, [&](std::size_t first, std::size_t count) {
        dropped.add(
            gather(operation.data.values, step.map, first, count, [&](std::size_t i, std::uint64_t bits) {
                if (bits != 0) {
                    result.set(first + i, bits);
                }
            }));
    });
    return answerOf(std::move(result).finish(), step.map.indexCount(), dropped.total());
}

/// `Number` must hold both types exactly.
template <class Number>
void search(const Values& data, const Search& step, const Progress& progress, const Options& options,
            ArrayBuilder& result) {
    const auto numberAt = [](const Values& values, std::size_t i) {
        if constexpr (std::is_same_v<Number, ExactValue>) {
            return values.exactAt(i);
        } else {
            return numberOf(values[i], values.type);
        }
    };
    std::vector<Number> edges(step.edges.values.count);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i] = numberAt(step.edges.values, i);
    }
    forEachBlock(data.count, 0, options, progress, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            const auto row =
                std::span(edges).subspan(i / step.valuesPerRow * step.edgesPerRow, step.edgesPerRow);
            const Number value = numberAt(data, i);
            // No edge is at least a NaN.
            const auto found =
                std::ranges::partition_point(row, [&](Number edge) { return !(edge >= value); });
            result.set(i, static_cast<std::uint64_t>(found - row.begin()));
        }
    });
}

Answer runStep(const Operation& operation, const Search& step, const Progress& progress,
               const Options& options, const std::optional<CellPlan>& /*plan*/) {
    const Values& data = operation.data.values;
    ArrayBuilder result(operation.resultType, operation.resultShape);
    if (data.type == ElementType::Int64 || step.edges.values.type == ElementType::Int64) {
        search<ExactValue>(data, step, progress, options, result);
    } else {
        search<double>(data, step, progress, options, result);
    }
    return answerOf(std::move(result).finish(), data.count);
}

} // namespace

Answer run(const Operation& operation, const Progress& progress, const Options& options,
           const std::optional<CellPlan>& plan) {
    return std::visit([&](const auto& step) { return runStep(operation, step, progress, options, plan); },
                      operation.step);
}

} // namespace segscope::cpu
