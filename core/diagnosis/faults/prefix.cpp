// short-data, dispatch-limit and dropped-tail: the kernel read only the first rows. The length tells them
// apart.
#include "core/diagnosis/inquiry.h"
#include "core/diagnosis/scan.h"
#include "core/support/text.h"

#include <format>
#include <ranges>
#include <set>

namespace segscope::diagnosis {

namespace {

constexpr std::uint64_t maxGroups = 65'535;
constexpr std::uint64_t maxOffByRows = 8; ///< a bound is more likely off by so few than an array is short

constexpr std::size_t maxTailsTried = 3;
constexpr std::uint64_t minTellingLength = 32; ///< a shorter one could equal the number of bins by chance
constexpr std::size_t minFractionalBins = 2;   ///< fractions match by chance less often than whole sums
constexpr std::uint64_t luckyMendsOneIn = 10;  ///< of the bins at stake

// The chance that rows lost at random would look like a prefix.
constexpr double maxChanceForExact = 1e-6;
constexpr double maxChanceForLikely = 0.02;
constexpr double chanceWithFewBins = 0.01; ///< assumed where it cannot be computed

/// The lengths after which the fewest bins are wrong. There are several where the next rows add nothing.
struct Fit {
    std::uint64_t shortest = 0;
    std::uint64_t longest = 0;
    std::uint64_t closest = 0; ///< the one that leaves the least difference, where rounding blurs the rest
    std::size_t wrong = 0;
    double logChance = 0; ///< that as many rows lost at random would leave these same counts

    double distance = 0; ///< at `closest`

    void consider(std::uint64_t length, std::size_t wrongNow, double distanceNow) {
        if (std::pair(wrongNow, distanceNow) < std::pair(wrong, distance)) {
            closest = length;
            distance = distanceNow;
        }
        if (wrongNow <= wrong) {
            shortest = wrongNow < wrong ? length : shortest;
            longest = length;
            wrong = wrongNow;
        }
    }

    [[nodiscard]] bool allows(std::uint64_t length) const { return shortest <= length && length <= longest; }
};

double logChanceOf(const Inquiry& inquiry, std::span<const Running> cells) {
    // Sums of varied values hardly ever match by chance, unless very few bins are wrong.
    if (!inquiry.statistics.constant() || !inquiry.sumsPlainly()) {
        return inquiry.replay.wrong.size() < (inquiry.statistics.whole ? minTellingBins : minFractionalBins)
                   ? std::log(chanceWithFewBins)
                   : -std::numeric_limits<double>::infinity();
    }
    double rows = 0;
    double kept = 0;
    double logWays = 0;
    for (std::size_t bin = 0; bin < cells.size(); ++bin) {
        const double here = std::round(inquiry.observed(bin) / inquiry.statistics.leastValue);
        if (here >= 0 && here <= cells[bin].rows) {
            rows += cells[bin].rows;
            kept += here;
            logWays += here == 0 || here == cells[bin].rows ? 0 : logChoose(cells[bin].rows, here);
        }
    }
    return logWays - logChoose(rows, kept);
}

/// A bin after some of the rows, with all that is needed to judge it in one cache line.
struct Growing {
    Running cell;
    double observed = 0;
    double allowance = 0;
    double gap = 0;
    std::size_t wrong = 0;

    void hold(double value) {
        const double size = std::abs(value - observed);
        gap = size < std::numeric_limits<double>::infinity() ? size : 0;
        wrong = size <= allowance || within(0, value, observed) ? 0 : 1;
    }
};

Fit fitPrefix(const Inquiry& inquiry) {
    constexpr std::size_t ahead = 16;
    const Model model = inquiry.model.withoutPrefix();
    const auto* addition = model.find<Addition>();
    const auto* store = model.find<Store>();
    const Reduction& reduction = inquiry.reduction();
    const bool plain = addition == nullptr && store == nullptr && reduction.isPlainSum();
    std::vector<Growing> all(inquiry.replay.sums.size());
    const auto settle = [&](std::size_t bin) {
        const Running& cell = all[bin].cell;
        const double value = addition != nullptr && cell.rows != 0 ? cell.sum : reduction.finish(cell, bin);
        all[bin].hold(store != nullptr ? store->apply(value) : value);
    };
    std::size_t wrong = 0;
    for (std::size_t bin = 0; bin < all.size(); ++bin) {
        all[bin] = {
            .cell = {}, .observed = inquiry.observed(bin), .allowance = inquiry.replay.allowance(bin)};
        settle(bin);
        wrong += all[bin].wrong;
    }
    double distance = 0; // relative to the distance with no rows read
    const auto add = [&](std::uint32_t bin, double value) {
        Growing& own = all[bin];
        wrong -= own.wrong;
        const double before = own.gap;
        if (addition != nullptr) {
            addition->add(own.cell, value, own.observed);
            own.cell.rows += 1;
        } else {
            reduction.fold(own.cell, value);
        }
        plain ? own.hold(own.cell.sum) : settle(bin);
        wrong += own.wrong;
        distance += own.gap - before;
    };

    Fit fit{.wrong = wrong};
    std::uint64_t length = 0;
    scan(inquiry.rows(), model, inquiry.progress,
         [&](std::span<const std::uint32_t> bins, std::span<const double> values) {
             for (std::size_t i = 0; i < bins.size(); ++i) {
                 if (i + ahead < bins.size() && bins[i + ahead] != nowhere) {
                     prefetch<Access::Write>(&all[bins[i + ahead]]);
                 }
                 if (bins[i] != nowhere) {
                     add(bins[i], values[i]);
                 }
                 fit.consider(++length, wrong, distance);
             }
         });
    std::vector<Running> cells(all.size());
    std::ranges::transform(all, cells.begin(), &Growing::cell);
    fit.logChance = logChanceOf(inquiry, cells);
    return fit;
}

std::string onlyTheFirst(const Rows& rows, std::uint64_t length) {
    return length == 0
               ? std::format("None of the {} was read", counted(rows.count, rows.noun()))
               : std::format("Only the first {} {} read", rows.share(length), length == 1 ? "was" : "were");
}

Fault shortData(const Rows& rows, std::uint64_t length, std::string_view reason, std::string fix) {
    return {.finding = {.cause = Cause::ShortData,
                        .explanation = std::format("{}, {}.", onlyTheFirst(rows, length), reason),
                        .fix = std::move(fix),
                        .parameter = {.name = "length", .value = static_cast<std::int64_t>(length)}},
            .effect = Prefix{length}};
}

/// A thread takes `unit` values: one, or a whole row of the data.
Fault dispatchLimit(const Rows& rows, std::uint64_t size, std::uint64_t unit) {
    const std::uint64_t length = size * unit * maxGroups;
    return {
        .finding = {.cause = Cause::DispatchLimit,
                    .explanation = std::format(
                        "{}, which is 65,535 workgroups of {}: the most that one dispatch is sure to run.",
                        onlyTheFirst(rows, length), unit > 1 ? counted(size, "row") : grouped(size)),
                    .fix = "Split the work among several dispatches, or give each invocation a stride loop.",
                    .parameter = {.name = "group_size", .value = static_cast<std::int64_t>(size)}},
        .effect = Prefix{length}};
}

/// A thread takes `unit` values: one, or a whole row of the data.
Fault droppedTail(const Rows& rows, std::uint64_t size, std::uint64_t unit = 1) {
    const std::uint64_t length = rows.count / (size * unit) * (size * unit);
    return {
        .finding =
            {.cause = Cause::DroppedTail,
             .explanation = std::format(
                 "{}. That is {} of {}{}, and the last {} did not fill another.", onlyTheFirst(rows, length),
                 counted(length / size / unit, "whole group"), grouped(size),
                 std::array{"", " values", " rows"}[(rows.width() > 1 ? 1U : 0U) + (unit > 1 ? 1U : 0U)],
                 grouped((rows.count - length) / unit)),
             .fix = std::format(
                 "Round the number of groups up, (n + {}) / {}, and check the index against n in the kernel.",
                 size - 1, size),
             .parameter = {.name = "group_size", .value = static_cast<std::int64_t>(size)}},
        .effect = Prefix{length}};
}

Fault onlyLikely(Fault fault, bool unsure = true) {
    fault.finding.confidence = unsure ? Confidence::Likely : Confidence::Exact;
    return fault;
}

bool offerTails(const Inquiry& inquiry, const Fit& fit, bool unsure) {
    constexpr std::uint64_t minOddGroups = 8;
    const Rows& rows = inquiry.rows();
    const std::uint64_t width = rows.width();
    // Where several sizes leave the same tail, the most usual is named.
    std::vector<std::pair<std::uint64_t, std::uint64_t>> sizes;
    for (const std::uint64_t size : groupSizes()) {
        // Some small or odd size leaves any short tail by chance, and one row is more often lost to a bound
        // that is off by one.
        if (isUsualGroupSize(size) ||
            (!inquiry.reduction().picks() && rows.dataRows() % size != 1 &&
             (std::has_single_bit(size) || (size >= warpLanes && rows.dataRows() / size >= minOddGroups)))) {
            sizes.insert(sizes.end(), {{size, width}, {size, std::has_single_bit(size) ? 1 : width}});
        }
    }
    std::set<std::uint64_t> tried;
    for (const auto& [size, unit] : sizes) {
        const std::uint64_t length = rows.count / (size * unit) * (size * unit);
        const bool justTheLastRow = unit < width && length + width == rows.count;
        if (length != 0 && length < rows.count && !justTheLastRow && fit.allows(length) &&
            tried.size() < maxTailsTried && tried.insert(length).second &&
            inquiry.offer(onlyLikely(droppedTail(rows, size, unit),
                                     inquiry.reduction().picks() || (unsure && !isUsualGroupSize(size))))) {
            return true;
        }
    }
    return false;
}

/// Offers the lengths that something in a kernel would choose, and tells whether one fits.
bool offerRoundLengths(const Inquiry& inquiry, const Fit& fit, bool unsure) {
    const Rows& rows = inquiry.rows();
    const bool hasData = rows.arrays && rows.arrays->data;
    bool fits = false;
    if (const std::uint64_t bins = rows.extent.bins();
        fit.allows(bins) && bins < rows.count &&
        (!inquiry.reduction().picks() || fit.longest - fit.shortest < bins / 4)) {
        fits = inquiry.offer(
            onlyLikely(shortData(rows, bins, "which is the number of bins",
                                 std::format("Size the dispatch{} by the number of {}s, not by the output.",
                                             hasData ? "" : ", and any `data` array,", rows.noun())),
                       unsure && bins < minTellingLength));
    }
    const std::uint64_t width = rows.width();
    for (const std::uint64_t unit : {width, std::uint64_t{1}}) {
        const std::uint64_t size = fit.longest / maxGroups / unit;
        if (size != 0 && (std::has_single_bit(size) || size % warpLanes == 0) &&
            fit.allows(size * unit * maxGroups) && size * unit * maxGroups < rows.count) {
            fits = inquiry.offer(
                       onlyLikely(dispatchLimit(rows, size, unit), unsure && !std::has_single_bit(size))) ||
                   fits;
            break;
        }
    }
    return offerTails(inquiry, fit, unsure) || fits;
}

/// For a length that nothing in a kernel would choose. With `cut`, it might as well be the top bins that were
/// lost.
Fault anyLength(const Inquiry& inquiry, std::uint64_t length, bool unsure, bool cut) {
    const Rows& rows = inquiry.rows();
    const bool dataIsThere = rows.arrays && rows.arrays->data && rows.arrays->data->count >= rows.count &&
                             rows.arrays->data->stride != 0;
    if (!dataIsThere && !cut && rows.count - length > maxOffByRows) {
        return onlyLikely(
            shortData(rows, length, "as if the dispatch were sized by an array of that length",
                      std::format("Size the dispatch by the number of {}s, and make every input that long.",
                                  rows.noun())),
            unsure);
    }
    // The second stage has better words for this, and knows whether coarse rounding leaves the length in
    // doubt.
    const bool alone = inquiry.model.faults().empty() && rows.count <= Groups::maxRows;
    return onlyLikely(
        {.finding = {.cause = Cause::RowsSkipped,
                     .explanation = onlyTheFirst(rows, length) + '.',
                     .fix = "Check the size of the launch, and the bound of the loop over the rows.",
                     .parameter = {.name = "length", .value = static_cast<std::int64_t>(length)}},
         .effect = Prefix{length}},
        unsure || alone);
}

} // namespace

void suspectPrefix(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    const bool fitted = inquiry.model.find<Prefix>() != nullptr;
    if (rows.arrays && rows.arrays->data && rows.arrays->data->count < rows.count && !fitted) {
        Fault fault = shortData(rows, rows.arrays->data->count, "which is the length of `data`",
                                "Make `data` as long as `ids`.");
        fault.promising = true;
        if (inquiry.offer(fault)) {
            return;
        }
    }
    const bool onlyGained =
        inquiry.replay.missing == 0 && inquiry.statistics.leastValue >= 0 && inquiry.sumsPlainly();
    const bool couldTie = inquiry.replay.surplus == 0 && inquiry.statistics.whole;
    if ((onlyGained && !fitted) || (inquiry.proved() && !couldTie) ||
        (fitted && inquiry.model.faults().size() == 1) || inquiry.model.find<Padding>() != nullptr) {
        return;
    }

    const Fit fit = fitPrefix(inquiry);
    // Among many wrong bins, some length or other mends a few by luck.
    const std::size_t wrong = inquiry.replay.wrong.size();
    const std::uint64_t atStake = fitted ? 1 : std::min(wrong, rows.count - fit.longest);
    if (fit.wrong >= wrong ||
        (fit.wrong != 0 && (fit.shortest == 0 || wrong - fit.wrong < atStake / luckyMendsOneIn))) {
        return;
    }
    if (fit.shortest == 0) {
        return;
    }
    // Where ids are sorted, a kernel that drops the top bins looks just like one that stops early.
    const std::uint32_t firstWrong = inquiry.replay.wrong.front();
    const bool cut =
        std::ranges::all_of(std::views::iota(std::size_t{firstWrong}, inquiry.replay.sums.size()),
                            [&](std::size_t bin) { return inquiry.isEmpty(bin); });
    // Most rows leave no mark on a minimum or a maximum, so many lengths fit it.
    const bool unsure = cut || fit.logChance > std::log(maxChanceForExact) || inquiry.reduction().picks();
    // One bin's running sum comes near almost any value at some length.
    if (!offerRoundLengths(inquiry, fit, unsure) && fit.closest < rows.count &&
        (wrong > 1 || rows.count - fit.closest <= maxOffByRows || inquiry.statistics.constant()) &&
        fit.logChance < std::log(maxChanceForLikely)) {
        inquiry.offer(anyLength(inquiry, fit.closest, unsure, cut));
    }
}

} // namespace segscope::diagnosis
