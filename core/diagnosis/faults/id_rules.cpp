// rows-repeated and rows-skipped: the kernel has other rules than were stated for which rows count.
#include "core/diagnosis/inquiry.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {

namespace {

void offerOtherIdRules(const Inquiry& inquiry, const ops::SegmentArrays& arrays) {
    const Rows& rows = inquiry.rows();
    if (inquiry.statistics.ignored != 0) {
        inquiry.offer(
            {.finding = {.cause = Cause::RowsRepeated,
                         .explanation = "The rows that have the ignored id were added like any other.",
                         .fix = "Skip a row that has the padding id, or zero its segment afterwards."},
             .effect = relocation(Relocation::Step::Formula,
                                  [](Row& row) { row.ignored = row.ignored && row.ix < 0; })});
    }
    if (arrays.wrapsNegative && !allOf(arrays.ids, [](double id) { return id >= 0; })) {
        const auto drop = [rows = rows.withoutLandings(), ids = arrays.ids,
                           each = arrays.idForEachValue](std::uint64_t position, std::span<Row> block) {
            for (Row& row : block) {
                const std::uint64_t id = each ? position++ : rows.rowOf(position++);
                row.ix = numberOf(ids[id], ids.type) < 0 ? -1 : row.ix;
            }
        };
        inquiry.offer(
            {.finding = {.cause = Cause::RowsSkipped,
                         .explanation =
                             "The rows that have a negative id were dropped, and not counted from the end.",
                         .fix = "Add the number of segments to a negative id before it is checked."},
             .effect = Misread{drop}});
    }
}

void offerSkippedNans(const Inquiry& inquiry) {
    if (std::ranges::all_of(inquiry.replay.wrong,
                            [&](std::uint32_t bin) { return std::isfinite(inquiry.expected(bin)); })) {
        return;
    }
    for (const bool infinities : {false, true}) {
        const auto skip = [infinities](Row& row) {
            row.skipped = row.skipped || std::isnan(row.value) || (infinities && std::isinf(row.value));
        };
        if (inquiry.offer(
                {.finding =
                     {.cause = Cause::RowsSkipped,
                      .explanation = std::format(
                          "Values that are NaN{} were skipped, where they should spoil their segment.",
                          infinities ? " or infinite" : ""),
                      .fix =
                          inquiry.reduction().picks()
                              ? "A comparison with NaN is false, and fmin and fmax pass over it; test for it."
                              : "Add them like any other value."},
                 .effect = relocation(Relocation::Step::Nan, skip)})) {
            return;
        }
    }
}

} // namespace

void suspectIdRules(const Inquiry& inquiry) {
    if (const auto& arrays = inquiry.rows().arrays) {
        offerOtherIdRules(inquiry, *arrays);
        offerSkippedNans(inquiry);
    }
}

} // namespace segscope::diagnosis
