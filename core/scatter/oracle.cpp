#include "core/scatter/oracle.h"

#include "core/sum/oracle.h"

#include <utility>

namespace segscope::ops {
namespace {

/// Where a slice starts in the indexed array, if it is not dropped.
std::optional<std::uint64_t> startOf(const IndexMap& map, std::uint64_t slice, IndexTally& dropped) {
    std::uint64_t start = 0;
    for (std::size_t axis = 0; axis < map.bounds.size(); ++axis) {
        const std::int64_t index = map.indices.values.integerAt(slice * map.bounds.size() + axis);
        if (index < 0 && map.dropNegative) {
            dropped.add({.negative = 1});
            return std::nullopt;
        }
        if (index < 0 || std::cmp_greater_equal(index, map.bounds[axis])) {
            dropped.add({.bad = 1, .firstBad = slice});
            return std::nullopt;
        }
        start = start * map.bounds[axis] + static_cast<std::uint64_t>(index);
    }
    return start * map.width;
}

std::optional<Answer> run(const Operation& operation, const Scatter& scatter, ArrayBuilder result) {
    const Values& data = operation.data.values;
    std::vector<std::vector<ExactValue>> members(elementCount(operation.resultShape));
    IndexTally dropped;
    for (std::uint64_t slice = 0; slice < scatter.map.indexCount(); ++slice) {
        const auto to = startOf(scatter.map, slice, dropped);
        const auto from =
            scatter.source ? startOf(*scatter.source, slice, dropped) : slice * scatter.map.width;
        if (to && scatter.map.indexForEachItem) {
            members[*to + slice % scatter.map.width].push_back(data.exactAt(slice));
            continue;
        }
        for (std::uint64_t i = 0; to && from && i < scatter.map.width; ++i) {
            members[*to + i].push_back(data.exactAt(*from + i));
        }
    }
    const std::uint64_t empty =
        operation.empty ? elementOf(*operation.empty, data.type) : emptySegment(scatter.reduce, data.type);
    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto value = members[i].empty() ? empty : reduceByOracle(members[i], scatter.reduce, data.type);
        if (!value) {
            return std::nullopt;
        }
        result.set(i, *value);
    }
    Answer answer = answerOf(std::move(result).finish(), scatter.map.indexCount(), dropped);
    answer.reduce = scatter.reduce;
    return answer;
}

std::optional<Answer> run(const Operation& operation, const Gather& gather, ArrayBuilder result) {
    IndexTally dropped;
    for (std::uint64_t slice = 0; slice < gather.map.indexCount(); ++slice) {
        const auto from = startOf(gather.map, slice, dropped);
        for (std::uint64_t i = 0; from && i < gather.map.width; ++i) {
            result.set(slice * gather.map.width + i, operation.data.values[*from + i]);
        }
    }
    return answerOf(std::move(result).finish(), gather.map.indexCount(), dropped);
}

std::optional<Answer> run(const Operation& operation, const Search& search, ArrayBuilder result) {
    const Values& data = operation.data.values;
    for (std::size_t i = 0; i < data.count; ++i) {
        const Values edges =
            search.edges.values.slice(i / search.valuesPerRow * search.edgesPerRow, search.edgesPerRow);
        std::size_t edge = 0;
        while (edge < edges.count && !(edges.exactAt(edge) >= data.exactAt(i))) {
            ++edge;
        }
        result.set(i, edge);
    }
    return answerOf(std::move(result).finish(), data.count);
}

} // namespace

std::optional<Answer> runByOracle(const Operation& operation) {
    return std::visit(
        [&](const auto& step) {
            return run(operation, step, ArrayBuilder(operation.resultType, operation.resultShape));
        },
        operation.step);
}

} // namespace segscope::ops
