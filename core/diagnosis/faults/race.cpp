// race: read, add and write, with nothing to stop another thread between them. It cannot be replayed.
#include "core/diagnosis/inquiry.h"
#include "core/diagnosis/scan.h"

#include <format>

namespace segscope::diagnosis {

namespace {

constexpr double minRowsLost = 3; ///< unless the input is short
constexpr std::uint64_t shortInputRows = 100;
constexpr std::size_t fewBins = 4; ///< too few to show a trend

/// How near two rows of a bin must be to collide: in a warp, in a group, or among the groups that run
/// together.
constexpr std::array<std::uint64_t, 3> reaches{warpLanes, 256, 4096};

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

struct Contested {
    double rows = 0;
    double lost = 0;                           ///< an estimate
    std::array<double, reaches.size()> near{}; ///< the rows that follow another within each reach
    std::uint64_t last = 0;
};

std::vector<Contested> contestedBins(const Inquiry& inquiry, bool oneSign) {
    std::vector<Contested> bins(inquiry.replay.sums.size());
    std::uint64_t position = 0;
    scan(inquiry.rows(), inquiry.model, inquiry.progress,
         [&](std::span<const std::uint32_t> landed, std::span<const double> /*values*/) {
             for (const std::uint32_t each : landed) {
                 const std::uint64_t row = inquiry.rows().rowOf(position++);
                 if (each == nowhere) {
                     continue;
                 }
                 Contested& bin = bins[each];
                 for (std::size_t i = 0; i < reaches.size(); ++i) {
                     bin.near[i] += bin.rows != 0 && row - bin.last < reaches[i] ? 1 : 0;
                 }
                 bin.rows += 1;
                 bin.last = row;
             }
         });
    const std::vector<Terms>& terms = inquiry.replay.terms;
    for (const std::uint32_t bin : inquiry.replay.wrong) {
        const double rows = bins[bin].rows;
        const double excess = std::abs(inquiry.excess(bin));
        // Values of both signs cancel, so that what is missing grows only as the root of their number.
        const double share = terms.empty() ? excess / rows
                                           : std::pow(excess, oneSign ? 1 : 2) /
                                                 (oneSign ? terms[bin].magnitude() : terms[bin].squares());
        bins[bin].lost = rows * share;
    }
    std::erase_if(bins, [](const Contested& bin) { return bin.rows == 0; });
    return bins;
}

/// Whether the share that a bin loses grows with `contention(bin)`, by a score test against one share for
/// all. Each `width` bins share their rows, and may have lost the same ones.
bool growsWith(std::span<const Contested> bins, bool oneSign, double width, const auto& contention) {
    constexpr double minSigmas = 4.5;
    constexpr double minRobustSigmas = 3.5;
    constexpr double minExplainedShare = 0.5;
    constexpr double minDispersion =
        0.3; // a race is noisy, and a loss that is smoother than chance is a formula's
    double rows = 0;
    double lost = 0;
    double mean = 0;
    for (const Contested& bin : bins) {
        rows += bin.rows;
        lost += bin.lost;
        mean += bin.rows * contention(bin);
    }
    const double share = lost / rows;
    double score = 0;
    double spread = 0;
    double robust = 0;
    double scatter = 0;
    for (const Contested& bin : bins) {
        const double x = contention(bin) - mean / rows;
        const double excess = bin.lost - share * bin.rows;
        score += excess * x;
        spread += bin.rows * x * x;
        robust += excess * excess * x * x;
        scatter += excess * excess / bin.rows;
    }
    const double variance = oneSign ? share * (1 - share) : share;
    const bool beyondChance = share < 1 && score > minSigmas * std::sqrt(width * variance * spread) &&
                              scatter > minDispersion * variance * static_cast<double>(bins.size());
    // A few bins that lost much for another reason would pass that test alone.
    return beyondChance && (score > minRobustSigmas * std::sqrt(width * robust) ||
                            (oneSign && score * score > minExplainedShare * spread * scatter));
}

} // namespace

Finding raceThat(std::string explanation) {
    return {.cause = Cause::Race,
            .explanation = std::move(explanation),
            .fix = "Add atomically, or give each thread bins of its own, and put a barrier before shared "
                   "bins are read. A race gives another result on each run.",
            .confidence = Confidence::Likely};
}

std::optional<Finding> signsOfRace(const Inquiry& inquiry) {
    const Replay& replay = inquiry.replay;
    if (!inquiry.sumsPlainly() || !std::ranges::all_of(replay.wrong, [&](std::uint32_t bin) {
            return couldBeSomeRows(inquiry, bin);
        })) {
        return std::nullopt;
    }
    const bool oneSign = inquiry.statistics.leastValue >= 0 || inquiry.statistics.greatestValue <= 0;
    const std::vector<Contested> bins = contestedBins(inquiry, oneSign);
    double lost = 0;
    for (const Contested& bin : bins) {
        lost += bin.lost;
    }
    // Rounding also grows in the busier bins, but stays far smaller than a row.
    if (lost < static_cast<double>(replay.wrong.size()) / 4 ||
        (lost < minRowsLost && inquiry.rows().count > shortInputRows)) {
        return std::nullopt;
    }
    const std::string example = inquiry.example(inquiry.worstBin());
    const auto width = static_cast<double>(inquiry.rows().sharesIds() ? inquiry.rows().width() : 1);
    bool grows = growsWith(bins, oneSign, width, [](const Contested& bin) { return std::log(bin.rows); });
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        grows = grows ||
                growsWith(bins, oneSign, width, [i](const Contested& bin) { return bin.near[i] / bin.rows; });
    }
    if (grows) {
        return raceThat(std::format("Each bin that differs was hit more than once, and the more often its "
                                    "rows could collide, the larger the share that it lost; {}.",
                                    example));
    }
    // Threads that all hit the same few bins collide most of the time.
    constexpr double crowdedLoss = 0.25;
    if (oneSign && bins.size() <= fewBins &&
        lost >= crowdedLoss * static_cast<double>(inquiry.rows().count)) {
        return raceThat(std::format("Each bin that differs was hit more than once, and together they lack "
                                    "over a quarter of the rows; {}. There are too few bins to tell more.",
                                    example));
    }
    return std::nullopt;
}

void suspectRace(const Inquiry& inquiry) {
    if (const std::optional<Finding> finding = signsOfRace(inquiry)) {
        inquiry.offer({.finding = *finding, .effect = Signature{}});
    }
}

} // namespace segscope::diagnosis
