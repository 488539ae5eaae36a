#include "core/scatter/bad_indices.h"

#include "core/support/text.h"

#include <format>
#include <ranges>

namespace segscope::ops {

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
