// What can be said of a difference that no fault explains.
#include "core/diagnosis/inquiry.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>
#include <ranges>
#include <set>

namespace segscope::diagnosis {
namespace {

constexpr std::size_t minBinsToLocate = 4; ///< fewer share something by chance

bool onlyEmptyBinsDiffer(const Inquiry& inquiry) {
    const double initial =
        inquiry.reduction().initial && !inquiry.replay.terms.empty() && !inquiry.reduction().excludesInitial
            ? 1
            : 0;
    return std::ranges::all_of(inquiry.replay.wrong,
                               [&](std::uint32_t bin) { return inquiry.replay.rowsIn(bin) == initial; });
}

/// "All are in columns 3 and 7.", or nothing.
std::string whichColumns(const Inquiry& inquiry) {
    constexpr std::size_t mostListed = 6;
    const std::uint32_t width = inquiry.rows().arePoints() ? 1 : inquiry.rows().extent.ny();
    std::set<std::uint32_t> columns;
    for (const std::uint32_t bin : inquiry.replay.wrong) {
        columns.insert(bin % width);
    }
    if (columns.size() == width ||
        inquiry.replay.wrong.size() < std::max(minBinsToLocate, 3 * columns.size())) {
        return {};
    }
    if (inquiry.evidence.order.complex && std::ranges::all_of(columns, [&](std::uint32_t column) {
            return column % 2 == *columns.begin() % 2;
        })) {
        return std::format(" All are {} parts.", *columns.begin() % 2 == 0 ? "real" : "imaginary");
    }
    if (columns.size() > mostListed) {
        return std::format(" All are in {} of the {} columns, from {} to {}.", grouped(columns.size()),
                           grouped(width), *columns.begin(), *columns.rbegin());
    }
    return std::format(" All are in column{} {}, of {}.", columns.size() == 1 ? "" : "s",
                       listed(columns, [](std::uint32_t column) { return std::to_string(column); }),
                       grouped(width));
}

/// Where they are only the empty, the busiest or the quietest bins.
std::string howBusy(const Inquiry& inquiry) {
    constexpr double maxChance = 1e-4; // that so many bins, picked at random, would be as alike
    const Replay& replay = inquiry.replay;
    if (onlyEmptyBinsDiffer(inquiry)) {
        return " Only bins that have no rows differ.";
    }
    const auto [fewest, most] = std::ranges::minmax(
        replay.wrong | std::views::transform([&](std::uint32_t bin) { return replay.rowsIn(bin); }));
    double filled = 0;
    double below = 0;
    double above = 0;
    for (std::size_t bin = 0; bin < replay.sums.size(); ++bin) {
        const double rows = replay.rowsIn(bin);
        filled += rows > 0 ? 1 : 0;
        below += rows > 0 && rows < fewest ? 1 : 0;
        above += rows > most ? 1 : 0;
    }
    const auto telling = [&](double spared) {
        return spared > filled / 4 &&
               std::pow(1 - spared / filled, static_cast<double>(replay.wrong.size())) < maxChance;
    };
    if (telling(below)) {
        return std::format(
            " Only busy bins differ: each has {} rows or more, and the {} with fewer are right.",
            formatAmount(fewest), formatAmount(below));
    }
    return telling(above)
               ? std::format(
                     " Only quiet bins differ: none has over {} rows, and the {} with more are right.",
                     formatAmount(most), formatAmount(above))
               : "";
}

std::string whichSegments(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    const std::uint32_t first = inquiry.replay.wrong.front() / rows.extent.ny();
    const std::uint32_t last = inquiry.replay.wrong.back() / rows.extent.ny();
    if (rows.arePoints() || inquiry.replay.wrong.size() < minBinsToLocate ||
        last - first + 1 > rows.extent.nx() / 4 * 3) {
        return {};
    }
    return first == last ? std::format(" All are in segment {}.", grouped(first))
                         : std::format(" All are in segments {} to {}.", grouped(first), grouped(last));
}

/// The factor that every bin that should hold something is near, if there is one.
std::optional<double> roughFactor(const Inquiry& inquiry) {
    constexpr double maxSpread = 0.25; // of the factor, and of its distance from 1
    std::vector<double> ratios;
    for (std::size_t bin = 0; bin < inquiry.replay.sums.size(); ++bin) {
        if (inquiry.replay.rowsIn(bin) != 0 || inquiry.isWrong(bin)) {
            ratios.push_back(inquiry.observed(bin) / inquiry.expected(bin));
        }
    }
    const double mean = std::reduce(ratios.begin(), ratios.end()) / static_cast<double>(ratios.size());
    const auto near = [&](double ratio) {
        return std::abs(ratio - mean) < maxSpread * std::min(std::abs(mean), std::abs(mean - 1));
    };
    return ratios.size() >= minBinsToLocate && std::ranges::all_of(ratios, near) ? std::optional(mean)
                                                                                 : std::nullopt;
}

/// What the shape of the damage suggests, short of a cause.
std::string hintFor(const Inquiry& inquiry) {
    const std::vector<std::uint32_t>& wrong = inquiry.replay.wrong;
    if (onlyEmptyBinsDiffer(inquiry)) {
        return inquiry.reduction().initial
                   ? "Leave the bins that no row reaches as they were."
                   : "Fill the whole output before the kernel runs. If empty bins are meant to hold one "
                     "value, state it with " PARAMETER("empty") ".";
    }
    if (std::ranges::any_of(wrong, [&](std::uint32_t bin) {
            return std::isfinite(inquiry.expected(bin)) && !std::isfinite(inquiry.observed(bin));
        })) {
        return "The output is not all finite: look for an overflow, a division by 0, or memory that is read "
               "before it is written.";
    }
    if (const std::optional<double> factor = roughFactor(inquiry)) {
        return std::format("Every bin holds about {:.3g} times what it should: look for a normalisation, a "
                           "stride, or partial results that are merged too seldom or too often.",
                           *factor);
    }
    return std::format(
        "{}Check that the {} are those that the program had, and were not cast on the way. Run it twice, to "
        "see whether its output changes.",
        inquiry.statistics.nan != 0
            ? std::format("The input has {} with a NaN. ", counted(inquiry.statistics.nan, "row"))
            : "",
        inquiry.rows().arePoints() ? "inputs, bins and range" : "inputs, the axis and the reduction");
}

} // namespace

Finding remainderOf(const Inquiry& inquiry) {
    const Replay& replay = inquiry.replay;
    return {.cause = Cause::Unexplained,
            .explanation =
                std::format("{} {} of {}{}; {}.{}{}{}",
                            inquiry.model.faults().empty() ? "No known fault accounts for the difference in"
                                                           : "That leaves a difference in",
                            grouped(replay.wrong.size()), counted(replay.sums.size(), "bin"),
                            replay.missing + replay.surplus == 0
                                ? ""
                                : std::format(", with {} missing and {} surplus",
                                              formatAmount(replay.missing), formatAmount(replay.surplus)),
                            inquiry.example(inquiry.worstBin()), whichColumns(inquiry),
                            whichSegments(inquiry), howBusy(inquiry)),
            .fix = hintFor(inquiry),
            .confidence = Confidence::Unexplained};
}

} // namespace segscope::diagnosis
