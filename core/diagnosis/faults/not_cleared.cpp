// not-cleared: the output still held something when the kernel began.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <numeric>
#include <utility>

namespace segscope::diagnosis {

namespace {

constexpr auto clearFirst = "Zero the output before every run, warm-up runs included.";

/// What divides every bin, if they are whole numbers and vary enough for that to be no accident.
double commonFactor(const Inquiry& inquiry) {
    std::int64_t factor = 0;
    std::size_t changes = 0;
    double previous = 0;
    for (const double value : inquiry.evidence.observed) {
        if (value != std::trunc(value) || std::abs(value) >= 0x1p53 || factor == 1) {
            return 1;
        }
        factor = std::gcd(factor, static_cast<std::int64_t>(value));
        changes += value != 0 && value != std::exchange(previous, value) ? 1U : 0U;
    }
    return changes >= 20 ? static_cast<double>(factor) : 1;
}

} // namespace

void suspectNotCleared(const Inquiry& inquiry) {
    if (inquiry.model.find<Store>() != nullptr) {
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
    const auto multiple = [&](double times, bool promising) {
        return Fault{
            .finding =
                {.cause = Cause::NotCleared,
                 .explanation = std::format(
                     "Every bin holds {0} times its sum, as it does after {0} runs into the same output.",
                     formatAmount(times)),
                 .fix = clearFirst,
                 .parameter = {.name = "multiple", .value = static_cast<std::int64_t>(times)},
                 .confidence = (filled >= 3 || expected >= 50 || !inquiry.statistics.whole) &&
                                       (times <= 32 || inquiry.model.faults().empty())
                                   ? Confidence::Exact
                                   : Confidence::Likely},
            .effect = Store{[times](double sum) { return times * sum; }},
            .promising = promising};
    };
    const double factor = inquiry.rows().weighted ? 1 : commonFactor(inquiry);
    const double ratio = std::round(observed / expected);
    if ((factor >= 2 && inquiry.offer(multiple(factor, true))) ||
        (ratio >= 2 && ratio < 0x1p31 && ratio != factor && inquiry.offer(multiple(ratio, false)))) {
        return;
    }

    if (const double start = inquiry.excess(0);
        std::isfinite(start) && std::abs(start) > 8 * inquiry.replay.allowance(0) &&
        inquiry.replay.sums.size() >= 4 && inquiry.replay.wrong.size() == inquiry.replay.sums.size() &&
        std::ranges::all_of(inquiry.replay.wrong, [&](std::uint32_t bin) {
            return within(inquiry.replay.allowance(0) + inquiry.replay.allowance(bin), inquiry.excess(bin),
                          start);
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
