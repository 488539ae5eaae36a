// not-cleared: the output still held something when the kernel began.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <numeric>
#include <utility>

namespace segscope::diagnosis {

namespace {

constexpr auto clearFirst = "Zero the output before every run, warm-up runs included.";
constexpr std::size_t minChangesForFactor = 20;
constexpr double minTellingTotal = 50; ///< a smaller total in a bin or two could be a multiple by chance
constexpr double maxUsualRuns = 32;

constexpr double minOffsetAllowances = 8; ///< a smaller offset could be rounding
constexpr std::size_t minOffsetBins = 4;

/// What divides every bin, if they are whole numbers and vary enough for that to be no accident.
double commonFactor(const Inquiry& inquiry) {
    std::int64_t factor = 0;
    std::size_t changes = 0;
    double previous = 0;
    for (const double value : inquiry.evidence.observed) {
        if (value != std::trunc(value) || std::abs(value) >= exactIntegerLimit || factor == 1) {
            return 1;
        }
        factor = std::gcd(factor, static_cast<std::int64_t>(value));
        changes += value != 0 && value != std::exchange(previous, value) ? 1U : 0U;
    }
    return changes >= minChangesForFactor ? static_cast<double>(factor) : 1;
}

} // namespace

void suspectNotCleared(const Inquiry& inquiry) {
    if (inquiry.model.find<Store>() != nullptr || !inquiry.reduction().isPlainSum()) {
        return;
    }
    double observed = 0;
    double expected = 0;
    std::size_t filled = 0;
    for (std::size_t bin = 0; bin < inquiry.replay.sums.size(); ++bin) {
        if (std::isfinite(inquiry.excess(bin))) {
            observed += std::abs(inquiry.observed(bin));
            expected += std::abs(inquiry.expected(bin));
            filled += inquiry.expected(bin) != 0 ? 1U : 0U;
        }
    }
    const bool telling = filled >= minTellingBins || expected >= minTellingTotal || !inquiry.statistics.whole;
    const auto multiple = [&](double times, bool promising) {
        const bool credible = times <= maxUsualRuns || inquiry.model.faults().empty();
        return Fault{
            .finding =
                {.cause = Cause::NotCleared,
                 .explanation = std::format(
                     "Every bin holds {0} times its sum, as it does after {0} runs into the same output.",
                     formatAmount(times)),
                 .fix = clearFirst,
                 .parameter = {.name = "multiple", .value = static_cast<std::int64_t>(times)},
                 .confidence = telling && credible ? Confidence::Exact : Confidence::Likely},
            .effect =
                Store{.apply = [times](double sum) { return times * sum; }, .gain = times, .runs = times},
            .promising = promising};
    };
    const double factor = inquiry.rows().weighted ? 1 : commonFactor(inquiry);
    const double ratio = std::round(observed / expected);
    if ((factor >= 2 && factor <= maxRuns && inquiry.offer(multiple(factor, true))) ||
        (ratio >= 2 && ratio <= maxRuns && ratio != factor && inquiry.offer(multiple(ratio, false)))) {
        return;
    }

    if (const double start = inquiry.excess(0);
        std::isfinite(start) && std::abs(start) > minOffsetAllowances * inquiry.replay.allowance(0) &&
        inquiry.replay.sums.size() >= minOffsetBins &&
        inquiry.replay.wrong.size() == inquiry.replay.sums.size() &&
        (start > 0 || !inquiry.statistics.constant() || filled < inquiry.replay.sums.size()) &&
        std::ranges::all_of(inquiry.replay.wrong, [&](std::uint32_t bin) {
            const double rounding = inquiry.replay.rowsIn(0) + inquiry.replay.rowsIn(bin) + 1;
            return within(inquiry.replay.allowance(0) + inquiry.replay.allowance(bin) +
                              (inquiry.statistics.whole
                                   ? 0
                                   : std::min(rounding * inquiry.evidence.precision.halfUlp(2 * start),
                                              std::abs(start) / minOffsetAllowances)),
                          inquiry.excess(bin), start);
        })) {
        inquiry.offer(
            {.finding = {.cause = Cause::NotCleared,
                         .explanation = std::format("Every bin is off by {}, as if it had started there.",
                                                    formatAmount(start)),
                         .fix = clearFirst},
             .effect = Signature{}});
    }
}

} // namespace segscope::diagnosis
