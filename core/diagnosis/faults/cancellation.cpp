// cancellation: each bin is the difference of two values of a running total over the sorted rows, and has
// their rounding.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {
namespace {

/// How the observed bins stand to a running total that is kept in some type.
struct Likeness {
    bool bounded = true;       ///< no error is larger than the total's rounding explains
    std::size_t coarse = 0;    ///< bins for which that total has far fewer digits than the output
    std::size_t onItsGrid = 0; ///< those of them that have no more
    double largest = 0;
};

Likeness likenessOf(const Inquiry& inquiry, const Groups& groups, const Precision& precision) {
    constexpr double treeRoundings = 32; // a parallel scan rounds once on each level, for both ends
    constexpr double coarser = 8;
    const std::size_t width = inquiry.rows().arePoints() ? 1 : inquiry.rows().extent.ny();
    std::vector<double> totals(width);
    std::vector<double> peaks(width);
    Likeness likeness;
    for (std::size_t bin = 0; bin < groups.bins() && likeness.bounded; ++bin) {
        double& total = totals[bin % width];
        double& peak = peaks[bin % width];
        const double before = total;
        for (const double value : groups.valuesIn(bin)) {
            total += value;
            peak = std::max(peak, std::abs(total));
        }
        const double observed = inquiry.observed(bin);
        likeness.bounded =
            std::abs(inquiry.excess(bin)) <=
            (static_cast<double>(groups.sizeOf(bin)) + treeRoundings) * precision.halfUlp(2 * peak);
        const double step = precision.halfUlp(std::min(std::abs(before), std::abs(total)));
        if (observed != 0 && step > coarser * inquiry.evidence.precision.halfUlp(observed)) {
            ++likeness.coarse;
            likeness.onItsGrid += std::fmod(observed, step) == 0 ? 1U : 0U;
        }
        likeness.largest = std::max(likeness.largest, peak);
    }
    return likeness;
}

} // namespace

void suspectCancellation(const Inquiry& inquiry) {
    constexpr std::size_t minProvingBins = 16; // each lies on the grid by chance once in four at most
    const Groups* groups = inquiry.reduction().isPlainSum() ? inquiry.groups() : nullptr;
    const Precision precision = inquiry.evidence.precision;
    // In a narrower type, the total's rounding would cover the loss of whole rows.
    if (groups == nullptr || inquiry.evidence.integers || precision.digits < precisions::float32.digits) {
        return;
    }
    const Likeness likeness = likenessOf(inquiry, *groups, precision);
    // Sums of whole numbers lie on a fine grid anyway.
    const bool rounds = !inquiry.statistics.whole || likeness.largest > precision.plateau();
    if (likeness.bounded && rounds && likeness.coarse >= minTellingBins &&
        likeness.onItsGrid == likeness.coarse) {
        inquiry.offer(
            {.finding = {.cause = Cause::Cancellation,
                         .explanation = std::format(
                             "Nothing was lost, but each bin has only the digits of a {} running total, "
                             "which reaches {:.3g}, as the difference of two such totals has: {}.",
                             precision.name, likeness.largest, inquiry.example(inquiry.worstBin())),
                         .fix = "Use a segmented scan, which starts again at each segment, or keep the "
                                "running total in float64."},
             .effect =
                 Signature{.proof = likeness.coarse >= minProvingBins && !inquiry.statistics.constant()}});
    }
}

} // namespace segscope::diagnosis
