// never-written: the output is as it was before the kernel ran.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <ranges>

namespace segscope::diagnosis {

void suspectNeverWritten(const Inquiry& inquiry) {
    constexpr std::uint64_t leastOverlongDispatch = 65'535 * warpLanes;
    const std::vector<double>& observed = inquiry.evidence.observed;
    const Reduction& before = inquiry.reduction();
    const double first = observed.front();
    const bool asBefore = std::ranges::all_of(std::views::iota(std::size_t{0}, observed.size()),
                                              [&](std::size_t bin) { return inquiry.isEmpty(bin); });
    const bool filler = first == 0 || std::isnan(first) ||
                        (before.picks() && std::abs(first) >= inquiry.evidence.precision.largest);
    if (!asBefore && (before.initial || !filler || !std::ranges::all_of(observed, [&](double value) {
                          return within(0, value, first);
                      }))) {
        return;
    }
    Fault fault{
        .finding = {.cause = Cause::NeverWritten,
                    .explanation =
                        std::format("{}, as if no row had been added.",
                                    before.initial ? "Every bin still holds its initial value"
                                                   : "Every bin holds " + formatAmount(first + 0.0)),
                    .fix = std::format(
                        "Check that the kernel ran, had finished before the output was read, and wrote to "
                        "that array and not to a copy of it.{}",
                        inquiry.rows().count > leastOverlongDispatch
                            ? " Some APIs skip a dispatch of over 65,535 workgroups, and report no error."
                            : " A number of groups that is rounded down may be 0."),
                    .confidence = inquiry.replay.wrong.size() >= minTellingBins ? Confidence::Exact
                                                                                : Confidence::Likely},
        .effect = Prefix{0}};
    if (!asBefore) {
        fault.effect = Signature{.proof = first == 0 || before.picks()};
    }
    inquiry.offer(fault);
}

} // namespace segscope::diagnosis
