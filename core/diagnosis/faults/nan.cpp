// nan-binned: a row that is not finite was given a bin.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {

namespace {

enum class Target : std::uint8_t { FirstOnAxis, FirstBin, LastOnAxis };

Fault nanToIndex(Shape extent, Target target, bool infinitiesToo) {
    const auto change = [=](Row& row) {
        const bool badX = row.ix == noIndex || (infinitiesToo && std::isinf(row.x));
        const bool badY = row.iy == noIndex || (infinitiesToo && std::isinf(row.y));
        const bool both = target == Target::FirstBin && (badX || badY);
        const bool last = target == Target::LastOnAxis;
        if (badX || both) {
            row.ix = last ? extent.nx() - 1 : 0;
        }
        if (badY || both) {
            row.iy = last ? extent.ny() - 1 : 0;
        }
    };
    constexpr std::array places{"the index 0 on its axis", "the very first bin",
                                "the last index on its axis"};
    return {.finding = {.cause = Cause::NanBinned,
                        .explanation =
                            std::format("A NaN{} was given {}.", infinitiesToo ? " or an infinity" : "",
                                        places[static_cast<std::size_t>(target)]),
                        .fix = "Test with isfinite before the cast, or keep only what passes lo <= x && x <= "
                               "hi, which NaN fails."},
            .effect = relocation(Relocation::Step::Nan, change)};
}

} // namespace

void suspectNan(const Inquiry& inquiry) {
    const RowStatistics& statistics = inquiry.statistics;
    if (!inquiry.mayHaveGained() && std::isfinite(inquiry.excess(inquiry.worstBin()))) {
        return;
    }
    for (const Target target : {Target::FirstOnAxis, Target::FirstBin, Target::LastOnAxis}) {
        if ((statistics.nan != 0 && inquiry.offer(nanToIndex(inquiry.rows().extent, target, false))) ||
            (statistics.infinite != 0 && inquiry.offer(nanToIndex(inquiry.rows().extent, target, true)))) {
            return;
        }
    }
    if (statistics.skipped != 0) {
        inquiry.offer({.finding = {.cause = Cause::NanBinned,
                                   .explanation = "A row whose weight is NaN or infinite was added to its "
                                                  "bin, where the reference skips it.",
                                   .fix = "Drop the rows whose weight is not finite."},
                       .effect = relocation(Relocation::Step::Nan, [](Row& row) { row.skipped = false; })});
    }
}

} // namespace segscope::diagnosis
