// shifted and rows-repeated: a bound between segments, or between the ids and the data, is off by one row.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {
namespace {

/// Each id goes with the value `step` rows on.
bool offerPairing(const Inquiry& inquiry, std::int64_t step) {
    const Rows rows = inquiry.rows().withoutLandings();
    const auto apart = static_cast<std::uint64_t>(step) * rows.width();
    const auto neighbour = [rows, apart](double /*value*/, std::uint64_t position) {
        return position + apart < rows.count ? rows.at(position + apart).value : 0;
    };
    const auto move = [rows, apart](std::uint64_t position, std::span<Row> block) {
        for (Row& row : block) {
            const std::uint64_t owner = position++ - apart;
            const Row other = owner < rows.count ? rows.at(owner) : Row{.ix = -1};
            row.ix = other.ix;
            row.ignored = other.ignored;
        }
    };
    return inquiry.mendsAFewBins({.finding = {}, .effect = changingValues(neighbour)}) &&
           inquiry.offer(
               {.finding = {.cause = Cause::Shifted,
                            .explanation = std::format("Each segment takes its values from one row too {}.",
                                                       step > 0 ? "late" : "early"),
                            .fix = "Look for offsets or an index that count from 1.",
                            .parameter = {.name = "offset", .value = step}},
                .effect = Misread{move}});
}

/// Where the rows are sorted, each segment also takes the one after its last.
void offerInclusiveEnd(const Inquiry& inquiry, const Groups& groups) {
    const Rows& rows = inquiry.rows();
    const std::uint64_t width = rows.width();
    Padding padding;
    std::vector<std::uint64_t> next(width); // for each column, the position after the last so far
    std::iota(next.begin(), next.end(), 0);
    for (std::uint32_t bin = 0; bin < groups.bins(); ++bin) {
        const std::span positions = groups.positionsIn(bin);
        if (!positions.empty() && positions.back() - positions.front() != (positions.size() - 1) * width) {
            return;
        }
        std::uint64_t& position = next[bin % width];
        position = positions.empty() ? position : positions.back() + width;
        if (position < rows.count && (!positions.empty() || inquiry.isWrong(bin))) {
            padding.rows.push_back({.ix = static_cast<std::int64_t>(bin / width),
                                    .iy = static_cast<std::int64_t>(bin % width),
                                    .value = rows.at(position).value});
            padding.repeats.push_back(position);
        }
    }
    std::ranges::sort(padding.repeats);
    inquiry.offer(
        {.finding = {.cause = Cause::RowsRepeated,
                     .explanation =
                         "Each segment also takes the row after its last, which so counts in two segments.",
                     .fix = "End the loop before the next offset: i < end, and not i <= end."},
         .effect = std::move(padding)});
}

} // namespace

void suspectOffByOne(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    const Groups* groups = inquiry.groups();
    if (groups == nullptr || !rows.arrays || rows.arrays->order.outer != 1 || rows.arrays->idForEachValue ||
        inquiry.statistics.constant() || inquiry.replay.wrong.size() < minTellingBins) {
        return;
    }
    if (!offerPairing(inquiry, 1) && !offerPairing(inquiry, -1)) {
        offerInclusiveEnd(inquiry, *groups);
    }
}

} // namespace segscope::diagnosis
