// rounding: nothing is lost, but the sums passed through a narrower type than they should have.
#include "core/diagnosis/inquiry.h"
#include "core/support/error.h"

#include <format>

namespace segscope::diagnosis {

namespace {

/// What rounding is allowed is far more than it usually does, and would cover many other faults.
bool isAsLargeAsALoops(const Inquiry& inquiry, const Precision& precision) {
    constexpr double headroom = 2.5;
    constexpr double fewBinsHeadroom = 40;
    const Replay narrow(inquiry.evidence, inquiry.statistics,
                        inquiry.model.with({.finding = {}, .effect = Rounding{precision}}), inquiry.progress);
    double observed = 0;
    double loop = 0;
    double bins = 0;
    for (std::size_t bin = 0; bin < narrow.terms.size(); ++bin) {
        const Terms& terms = narrow.terms[bin];
        if (terms.count() != 0 && std::isfinite(inquiry.excess(bin) + terms.inOrder())) {
            observed += std::pow(inquiry.excess(bin), 2);
            loop +=
                std::pow((terms.inOrder() - terms.sum()) / inquiry.reduction().divisorOf(bin, terms.count()),
                         2) +
                std::pow(precision.halfUlp(inquiry.expected(bin)), 2) / 3;
            bins += 1;
        }
    }
    return observed <= (headroom + fewBinsHeadroom / bins) * loop;
}

/// Whether the errors lie as those of adding in `precision` do: in most of the bins that it must round, and
/// on both sides. A few lost rows may be no larger, and do not.
bool errsAsRoundingDoes(const Inquiry& inquiry, const Precision& precision) {
    constexpr double minRows = 8;
    constexpr double minErringShare = 0.2;
    constexpr double oneSidedBins = 6;
    const Replay& replay = inquiry.replay;
    double rounding = 0;
    for (std::size_t bin = 0; bin < replay.sums.size(); ++bin) {
        const double magnitude = replay.terms.empty() ? replay.sums[bin] : replay.terms[bin].magnitude();
        rounding += replay.rowsIn(bin) >= minRows &&
                            (!inquiry.statistics.whole || magnitude > 2 * precision.plateau())
                        ? 1
                        : 0;
    }
    const auto wrong = static_cast<double>(replay.wrong.size());
    const bool oneSided = wrong >= oneSidedBins && std::min(replay.missing, replay.surplus) == 0 &&
                          !inquiry.statistics.constant();
    return wrong >= minErringShare * rounding && !oneSided &&
           (!inquiry.evidence.accumulator || isAsLargeAsALoops(inquiry, precision));
}

} // namespace

void suspectRounding(const Inquiry& inquiry) {
    if (!inquiry.addsPlainly() || !inquiry.reduction().adds() || inquiry.model.find<Rounding>() != nullptr) {
        return;
    }
    const std::uint32_t worst = inquiry.worstBin();
    for (const Precision& precision : precisions::narrow) {
        // Small whole numbers fit every type, and are rounded in none.
        const bool couldRound = std::ranges::any_of(inquiry.replay.wrong, [&](std::uint32_t bin) {
            const std::vector<Terms>& terms = inquiry.replay.terms;
            return !inquiry.statistics.whole ||
                   (terms.empty() ? inquiry.expected(bin) : terms[bin].magnitude()) > precision.plateau();
        });
        // A few float16 numbers fit bfloat16 by chance, and no program goes from one to the other.
        const bool otherHalf = precision.digits < precisions::float16.digits &&
                               inquiry.evidence.precision.digits == precisions::float16.digits;
        if (!couldRound || otherHalf || !std::ranges::all_of(inquiry.evidence.observed, [&](double value) {
                return precision.holds(value);
            })) {
            continue;
        }
        const auto finding = [&](std::string_view how, Confidence confidence) {
            return Finding{
                .cause = Cause::Rounding,
                .explanation = std::format("Nothing was lost, but the sums were {} {}: {}.", how,
                                           precision.name, inquiry.example(worst)),
                .fix =
                    "Accumulate and store in a wider type. If this error will do, allow it with " PARAMETER(
                        "rtol") ".",
                .parameter = {.name = "significand_bits", .value = precision.digits},
                .confidence = confidence};
        };
        Finding once = finding("rounded to", Confidence::Exact);
        if (std::isinf(inquiry.observed(worst))) {
            once = {.cause = Cause::Saturation,
                    .explanation =
                        std::format("The sums outgrew {}: {}.", precision.name, inquiry.example(worst)),
                    .fix = "Accumulate and store in a wider type."};
        }
        if (precision.round(inquiry.expected(worst)) == inquiry.observed(worst) &&
            inquiry.offer({.finding = once, .effect = Store{.apply = [precision](double sum) {
                                                return precision.round(sum);
                                            }}})) {
            return;
        }
        // The observed type's own rounding has been allowed for already.
        if (!inquiry.statistics.whole &&
            precision.digits >= inquiry.evidence.accumulator.value_or(inquiry.evidence.precision).digits) {
            continue;
        }
        if (errsAsRoundingDoes(inquiry, precision) &&
            inquiry.offer({.finding = finding("added up in", Confidence::Likely),
                           .effect = Rounding{precision},
                           .promising = !inquiry.statistics.whole})) {
            if (inquiry.reduction().isPlainSum()) {
                inquiry.offer(
                    {.finding = finding("added up in", Confidence::Exact), .effect = addingIn(precision)});
            }
            return;
        }
    }
}

} // namespace segscope::diagnosis
