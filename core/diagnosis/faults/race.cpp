// race: read, add and write, with nothing to stop another thread between them. It cannot be replayed.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {

namespace {

/// Whether the bin could hold the sum of some of its rows, and at least one.
bool couldBeSomeRows(const Inquiry& inquiry, std::uint32_t bin) {
    const double observed = inquiry.observed(bin);
    const double sum = inquiry.expected(bin);
    const std::vector<Terms>& terms = inquiry.replay.terms;
    const double magnitude = terms.empty() ? sum : terms[bin].magnitude();
    const double slack = inquiry.replay.allowance(bin);
    const double least =
        inquiry.statistics.leastValue > 0 ? inquiry.statistics.leastValue : (sum - magnitude) / 2;
    // Some row always gets through, and fractions that vary do not cancel.
    const bool unlike = !inquiry.statistics.whole && !inquiry.statistics.constant() && observed == 0;
    return !unlike && inquiry.replay.rowsIn(bin) > 1 && observed >= least - slack &&
           observed <= (sum + magnitude) / 2 + slack &&
           (!inquiry.statistics.whole || observed == std::trunc(observed));
}

/// Some of the bins.
struct Group {
    double rows = 0;
    double crowding = 0; ///< the rows in each row's bin, summed
    double lost = 0;

    [[nodiscard]] double odds() const { return lost / (rows - lost); }
};

/// The quieter and the busier bins, with about half of the rows each.
std::array<Group, 2> splitByContention(const Inquiry& inquiry) {
    const Replay& replay = inquiry.replay;
    Group all;
    for (std::size_t bin = 0; bin < replay.sums.size(); ++bin) {
        all.rows += replay.rowsIn(bin);
        all.crowding += replay.rowsIn(bin) * replay.rowsIn(bin);
    }
    const bool oneSign = inquiry.statistics.leastValue >= 0 || inquiry.statistics.greatestValue <= 0;
    std::array<Group, 2> groups;
    for (std::size_t bin = 0; bin < replay.sums.size(); ++bin) {
        const double rows = replay.rowsIn(bin);
        Group& group = groups[rows * all.rows >= all.crowding ? 1 : 0];
        group.rows += rows;
        group.crowding += rows * rows;
        if (inquiry.isWrong(bin)) {
            // Values of both signs cancel, so that what is missing grows only as the root of their number.
            const double each = replay.terms.empty() ? 1 : replay.terms[bin].magnitude() / rows;
            const double lost = std::abs(inquiry.excess(bin)) / each;
            group.lost += std::min(oneSign ? lost : std::max(lost * lost * 0.64, 1.0), rows - 1);
        }
    }
    return groups;
}

} // namespace

void suspectRace(const Inquiry& inquiry) {
    const Replay& replay = inquiry.replay;
    if (!inquiry.addsPlainly() || !std::ranges::all_of(replay.wrong, [&](std::uint32_t bin) {
            return couldBeSomeRows(inquiry, bin);
        })) {
        return;
    }
    // Rows lost at one rate everywhere were lost in some other way. Sorted rows are the exception: they meet
    // their neighbours, however few the bin has.
    const auto [quiet, busy] = splitByContention(inquiry);
    const bool oneRow = replay.wrong.size() == 1 && quiet.lost + busy.lost < 3 && inquiry.rows().count > 100;
    if (oneRow || inquiry.holdsMeans()) {
        return;
    }
    const double contrast = quiet.rows == 0 ? 1 : (busy.crowding / busy.rows) / (quiet.crowding / quiet.rows);
    const bool grows = busy.odds() > 1.15 * quiet.odds();
    const bool sorted = inquiry.statistics.repeats > inquiry.rows().count / 2;
    const bool mixedSigns = inquiry.statistics.leastValue < 0 && inquiry.statistics.greatestValue > 0;
    const auto filled =
        std::ranges::count_if(replay.terms, [](const Terms& terms) { return terms.count() != 0; });
    if ((contrast > 1.4 && !grows && !sorted) ||
        (mixedSigns && contrast <= 1.4 && filled == std::ssize(replay.wrong) && filled > 1)) {
        return;
    }
    const auto percent = [](const Group& group) { return 100 * group.lost / group.rows; };
    inquiry.offer(
        {.finding =
             {.cause = Cause::Race,
              .explanation = std::format(
                  "Each bin that differs was hit more than once, and lost some of its contributions{}; {}.",
                  contrast > 1.4 && grows
                      ? std::format(" ({:.3g}% in the busier bins, and {:.3g}% in the rest)", percent(busy),
                                    percent(quiet))
                      : "",
                  inquiry.example(inquiry.worstBin())),
              .fix = "Add atomically, or give each thread bins of its own, and put a barrier before "
                     "shared bins are read. "
                     "A race gives another result on each run."},
         .effect = Signature{}});
}

} // namespace segscope::diagnosis
