// overwrite: a store where an add was meant.
#include "core/diagnosis/inquiry.h"

#include <format>
#include <ranges>

namespace segscope::diagnosis {

namespace {

/// A minimum or a maximum also keeps one value in each bin, whatever else is wrong with it. So does the right
/// one, where a sum was expected.
bool isOnlyOverwrite(const Inquiry& inquiry) {
    const Groups* groups = inquiry.statistics.constant() ? nullptr : inquiry.groups();
    if (groups == nullptr) {
        return !inquiry.reduction().picks();
    }
    const auto eachKeeps = [&](const auto& pick) {
        return std::ranges::all_of(std::views::iota(std::size_t{0}, groups->bins()), [&](std::size_t bin) {
            return groups->sizeOf(bin) == 0 ||
                   inquiry.evidence.precision.round(pick(groups->valuesIn(bin))) == inquiry.observed(bin);
        });
    };
    if (eachKeeps([](std::span<const double> values) { return values.back(); }) ||
        eachKeeps([](std::span<const double> values) { return values.front(); })) {
        return true;
    }
    const bool extreme = eachKeeps(std::ranges::max) || eachKeeps(std::ranges::min);
    // Any mean of small whole numbers is likely to be one of them.
    const bool byChance = inquiry.reduction().reduce == Reduce::Mean && inquiry.statistics.whole;
    return !inquiry.reduction().picks() && !byChance &&
           (!extreme || inquiry.replay.wrong.size() < 2 * minTellingBins);
}

} // namespace

void suspectOverwrite(const Inquiry& inquiry) {
    const Precision precision = inquiry.evidence.precision;
    const double least = precision.round(inquiry.statistics.leastValue);
    const double greatest = precision.round(inquiry.statistics.greatestValue);
    const auto couldBeOneValue = [&](std::uint32_t bin) {
        const double value = inquiry.observed(bin);
        return !std::isfinite(value) || (least <= value && value <= greatest);
    };
    const auto bins = std::views::iota(0U, static_cast<std::uint32_t>(inquiry.replay.sums.size()));
    if (!inquiry.addsPlainly() || !std::ranges::all_of(bins, [&](std::uint32_t bin) {
            return inquiry.isEmpty(bin) || couldBeOneValue(bin);
        })) {
        return;
    }
    // On a device, any of a bin's stores may be the last.
    Addition store{[precision](Running& bin, double value, double observed) {
        const double stored = precision.round(value);
        const bool wins = within(0, stored, observed) && (bin.rows == 0 || !within(0, bin.sum, observed));
        if (wins || bin.rows == 0) {
            bin.sum = stored;
        }
        return wins;
    }};
    if (!isOnlyOverwrite(inquiry)) {
        return;
    }
    inquiry.offer({.finding = {.cause = Cause::Overwrite,
                               .explanation = std::format("Each bin kept just one of its contributions: {}.",
                                                          inquiry.example(inquiry.worstBin())),
                               .fix = "Add where the code stores: atomicAdd, np.add.at, index_add_ or "
                                      ".at[ids].add, and not out[ids] += v."},
                   .effect = std::move(store)});
}

} // namespace segscope::diagnosis
