// race: read, add and write, with nothing to stop another thread between them. It cannot be replayed.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {

namespace {

constexpr double minContrast = 1.4;    ///< in rows per bin, for the busy and quiet bins to be worth comparing
constexpr double minOddsGrowth = 1.15; ///< of losing a row, from the quiet bins to the busy ones
constexpr double minRowsLost = 3;      ///< where only one bin is wrong, unless the input is short
constexpr std::uint64_t shortInputRows = 100;
constexpr double normalMeanAbsSquared = 0.64; ///< (E|x|)² / E[x²] for normal values, which is 2/π

/// Whether the bin could hold the sum of some of its rows, and at least one.
bool couldBeSomeRows(const Inquiry& inquiry, std::uint32_t bin) {
    const double observed = inquiry.observed(bin);
    const double sum = inquiry.expected(bin);
    const std::vector<Terms>& terms = inquiry.replay.terms;
    const double magnitude = terms.empty() ? sum : terms[bin].magnitude();
    const double slack = inquiry.replay.allowance(bin);
    const double least =
        inquiry.statistics.leastValue > 0 ? inquiry.statistics.leastValue : (sum - magnitude) / 2;
    // A race keeps at least one row, and varied fractions hardly ever add up to exactly 0.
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
            group.lost +=
                std::min(oneSign ? lost : std::max(lost * lost * normalMeanAbsSquared, 1.0), rows - 1);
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
    // A race loses a larger share in busier bins, so an even loss has another cause. Sorted rows are the
    // exception: neighbouring threads collide, however few rows the bin has.
    const auto [quiet, busy] = splitByContention(inquiry);
    const bool oneRow = replay.wrong.size() == 1 && quiet.lost + busy.lost < minRowsLost &&
                        inquiry.rows().count > shortInputRows;
    if (oneRow || inquiry.holdsMeans()) {
        return;
    }
    const double contrast = quiet.rows == 0 ? 1 : (busy.crowding / busy.rows) / (quiet.crowding / quiet.rows);
    const bool grows = busy.odds() > minOddsGrowth * quiet.odds();
    const bool sorted = inquiry.statistics.repeats > inquiry.rows().count / 2;
    const bool mixedSigns = inquiry.statistics.leastValue < 0 && inquiry.statistics.greatestValue > 0;
    const auto filled =
        std::ranges::count_if(replay.terms, [](const Terms& terms) { return terms.count() != 0; });
    const bool lostEvenly = contrast > minContrast && !grows && !sorted;
    const bool everyBinWrong = filled == std::ssize(replay.wrong) && filled > 1;
    if (lostEvenly || (mixedSigns && contrast <= minContrast && everyBinWrong)) {
        return;
    }
    const auto percent = [](const Group& group) { return 100 * group.lost / group.rows; };
    inquiry.offer(
        {.finding =
             {.cause = Cause::Race,
              .explanation = std::format(
                  "Each bin that differs was hit more than once, and lost some of its contributions{}; {}.",
                  contrast > minContrast && grows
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
