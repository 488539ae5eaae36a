#include "core/diagnosis/inquiry.h"

#include "core/support/text.h"

#include <format>
#include <utility>

namespace segscope::diagnosis {

namespace {

constexpr std::uint64_t maxGroupThreads = 1024;

/// What the shape of the damage suggests, short of a cause.
std::string hintFor(const Inquiry& inquiry) {
    double observed = 0;
    double expected = 0;
    for (std::size_t bin = 0; bin < inquiry.replay.sums.size(); ++bin) {
        observed += std::abs(inquiry.observed(bin));
        expected += std::abs(inquiry.expected(bin));
    }
    if (observed == 0) {
        return "The output is all zeros: check that the kernel ran, and had finished before the output was "
               "read.";
    }
    if (!std::isfinite(observed) && std::isfinite(expected)) {
        return "The output is not all finite: look for memory that is read before it is written.";
    }
    if (std::ranges::all_of(inquiry.replay.wrong,
                            [&](std::uint32_t bin) { return !std::isfinite(inquiry.expected(bin)); })) {
        return "Each of these bins has a value that is not finite, which the program seems to have skipped.";
    }
    if (inquiry.holdsMeans()) {
        return "Each bin holds the mean of its values, and not their sum.";
    }
    constexpr double maxScatterShare = 0.25; // of the difference, left over once the totals are made equal
    double scatter = 0;
    for (std::size_t bin = 0; bin < inquiry.replay.sums.size(); ++bin) {
        scatter += std::abs(inquiry.observed(bin) - inquiry.expected(bin) * observed / expected);
    }
    if (scatter < std::abs(observed - expected) * std::min(observed / expected, 1.0) * maxScatterShare) {
        return std::format(
            "Every bin holds about {:.3g} times what it should: look for a normalisation, a stride, or "
            "partial results that are merged too seldom or too often.",
            observed / expected);
    }
    return std::format(
        "{}Check that the inputs, bins and range are those that the program had, and were not cast on the "
        "way. Run it twice: if the output changes, look for a missing barrier or atomic.",
        inquiry.statistics.nan != 0
            ? std::format("The input has {} with a NaN. ", counted(inquiry.statistics.nan, "row"))
            : "");
}

} // namespace

bool Inquiry::holdsMeans() const {
    constexpr double divisionError = 1e-6; // relative, and enough for a mean taken in float32
    return !replay.terms.empty() && std::ranges::all_of(replay.wrong, [&](std::uint32_t bin) {
        return within(2 * replay.allowance(bin) + divisionError * std::abs(expected(bin)),
                      observed(bin) * replay.rowsIn(bin), expected(bin));
    });
}

std::uint32_t Inquiry::worstBin() const {
    return std::ranges::max(replay.wrong, {}, [&](std::uint32_t bin) {
        return std::isnan(excess(bin)) ? std::numeric_limits<double>::infinity() : std::abs(excess(bin));
    });
}

std::string Inquiry::nameOf(std::uint32_t bin) const {
    const std::uint32_t ny = rows().extent.ny();
    return rows().axes.size() > 1 || ny > 1 ? std::format("bin [{}, {}]", bin / ny, bin % ny)
                                            : std::format("bin {}", bin);
}

std::string Inquiry::example(std::uint32_t bin) const {
    return std::format("{} holds {} in place of {}", nameOf(bin), formatAmount(observed(bin)),
                       formatAmount(expected(bin)));
}

std::vector<std::uint64_t> groupSizes() {
    std::vector<std::uint64_t> sizes{256, 128, 512, 1024, 64, 32, 2048, 4096, 16, 8, 4, 2};
    // Less usual: groups whose threads take many items each, any whole number of warps, then the rest.
    sizes.insert(sizes.end(), {8192, 16'384, 32'768, 65'536});
    for (std::uint64_t size = 3 * warpLanes; size < maxGroupThreads; size += warpLanes) {
        if (!std::has_single_bit(size)) {
            sizes.push_back(size);
        }
    }
    sizes.insert(sizes.end(), {3, 6, 10, 12, 24, 48, 100, 1000, 10'000});
    return sizes;
}

bool isUsualGroupSize(std::uint64_t size) {
    return size >= warpLanes && size <= maxGroupThreads && std::has_single_bit(size);
}

Addition addingIn(const Precision& precision) {
    return {[precision](Running& bin, double value, double /*observed*/) {
        const double before = std::exchange(bin.sum, precision.round(bin.sum + precision.round(value)));
        return bin.sum != before || value == 0;
    }};
}

Finding remainderOf(const Inquiry& inquiry) {
    const Replay& replay = inquiry.replay;
    return {.cause = Cause::Unexplained,
            .explanation =
                std::format("{} {} of {}, with {} missing and {} surplus; {}.",
                            inquiry.model.faults().empty() ? "No known fault accounts for the difference in"
                                                           : "That leaves a difference in",
                            grouped(replay.wrong.size()), counted(replay.sums.size(), "bin"),
                            formatAmount(replay.missing), formatAmount(replay.surplus),
                            inquiry.example(inquiry.worstBin())),
            .fix = hintFor(inquiry),
            .confidence = Confidence::Unexplained};
}

} // namespace segscope::diagnosis
