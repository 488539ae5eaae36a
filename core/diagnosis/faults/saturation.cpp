// saturation: the accumulator stops growing.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>
#include <ranges>
#include <utility>

namespace segscope::diagnosis {

namespace {

constexpr auto widerType = "Count in integers, or accumulate in a wider type and convert once at the end.";
constexpr double mostPartials = 4096;
constexpr std::ptrdiff_t minBinsOnPlateau = 2;

bool stalls(const Inquiry& inquiry, const Precision& precision, std::uint32_t bin) {
    const double observed = inquiry.observed(bin);
    const std::vector<Terms>& terms = inquiry.replay.terms;
    return std::abs(observed) < std::abs(inquiry.expected(bin)) &&
           (terms.empty() ? observed >= precision.plateau() : terms[bin].stalls(precision, observed));
}

Finding findingOf(const Inquiry& inquiry, const Precision& precision, std::string_view what) {
    return {.cause = Cause::Saturation,
            .explanation = std::format("{}, so {}.", what, inquiry.example(inquiry.worstBin())),
            .fix = widerType,
            .parameter = {.name = "significand_bits", .value = precision.digits}};
}

Addition cappedAt(double cap) {
    return {[cap](Running& bin, double value, double /*observed*/) {
        const double before = std::exchange(bin.sum, std::clamp(bin.sum + value, -cap - 1, cap));
        return bin.sum != before || value == 0;
    }};
}

/// Several accumulators that each stall, and are added up at the end.
bool offerPartials(const Inquiry& inquiry, const Precision& precision) {
    const double step = inquiry.statistics.leastValue;
    const double plateau = precision.plateau() * std::exp2(std::ceil(std::log2(step)));
    const double top = std::ranges::max(inquiry.evidence.observed);
    const double partials = top / plateau;
    const auto& wrong = inquiry.replay.wrong;
    const auto onPlateau =
        std::ranges::count_if(wrong, [&](std::uint32_t bin) { return inquiry.observed(bin) == top; });
    // One bin may be a multiple of a narrow type's plateau by chance: for bfloat16, one in 256 is.
    const bool telling = onPlateau >= minBinsOnPlateau || precision.digits >= precisions::float32.digits;
    if (partials < 2 || partials > mostPartials || partials != std::trunc(partials) || onPlateau == 0 ||
        (!telling && precision.digits < precisions::float16.digits &&
         !std::has_single_bit(static_cast<unsigned>(partials)))) {
        return false;
    }
    Finding finding = findingOf(inquiry, precision,
                                std::format("Each of {} partial sums in {} stopped growing at {}",
                                            formatAmount(partials), precision.name, formatAmount(plateau)));
    finding.confidence = telling ? Confidence::Exact : Confidence::Likely;
    if (inquiry.offer({.finding = finding, .effect = cappedAt(top)})) {
        return true;
    }
    // A bin in which only some partial sums stalled depends on how the rows were shared out.
    return std::ranges::all_of(wrong, [&](std::uint32_t bin) { return stalls(inquiry, precision, bin); }) &&
           inquiry.offer({.finding = finding, .effect = Signature{}});
}

bool offerFloat(const Inquiry& inquiry, const Precision& precision) {
    const auto& wrong = inquiry.replay.wrong;
    const auto stalled = [&](std::uint32_t bin) { return stalls(inquiry, precision, bin); };
    // A loop may also take in only its large values, or overflow on the way.
    const std::vector<Terms>& terms = inquiry.replay.terms;
    const bool isOwnLoop =
        !terms.empty() && (!inquiry.statistics.whole || std::isinf(inquiry.observed(wrong.front()))) &&
        precision.digits == inquiry.evidence.accumulator.value_or(inquiry.evidence.precision).digits &&
        std::ranges::all_of(
            wrong, [&](std::uint32_t bin) { return within(0, terms[bin].inOrder(), inquiry.observed(bin)); });
    if (!isOwnLoop && std::ranges::none_of(wrong, stalled)) {
        return false;
    }
    const bool inType =
        std::ranges::all_of(inquiry.evidence.observed, [&](double value) { return precision.holds(value); });
    const Finding finding = findingOf(inquiry, precision,
                                      std::format("A {} accumulator {}", precision.name,
                                                  std::isfinite(inquiry.observed(inquiry.worstBin()))
                                                      ? "grew too coarse to take in any more"
                                                      : "overflowed on the way"));
    if (inType && inquiry.offer({.finding = finding, .effect = addingIn(precision)})) {
        return true;
    }
    if (inquiry.statistics.constant() && inquiry.statistics.leastValue > 0) {
        return offerPartials(inquiry, precision);
    }
    return inType && std::ranges::all_of(wrong, stalled) &&
           inquiry.offer({.finding = finding, .effect = Signature{}});
}

/// The finished sums are clamped, as by a ReLU.
void offerClamp(const Inquiry& inquiry) {
    const std::vector<std::uint32_t>& wrong = inquiry.replay.wrong;
    const auto [least, greatest] = std::ranges::minmax(inquiry.evidence.observed);
    const auto isClamped = [&](std::uint32_t bin) {
        return std::clamp(inquiry.expected(bin), least, greatest) == inquiry.observed(bin);
    };
    if (wrong.size() < 2 * minTellingBins || inquiry.statistics.constant() || !(least < greatest) ||
        !std::ranges::all_of(wrong, isClamped)) {
        return;
    }
    const bool low = inquiry.observed(inquiry.worstBin()) == least;
    inquiry.offer(
        {.finding = {.cause = Cause::Saturation,
                     .explanation = std::format("No bin goes {} {}, as if the sums were clamped there: {}.",
                                                low ? "below" : "above", formatAmount(low ? least : greatest),
                                                inquiry.example(inquiry.worstBin())),
                     .fix = "Look for a clamp, a ReLU or a saturating cast after the sum."},
         .effect =
             Store{.apply = [least, greatest](double sum) { return std::clamp(sum, least, greatest); }}});
}

} // namespace

void suspectSaturation(const Inquiry& inquiry) {
    if (!inquiry.sumsPlainly()) {
        return;
    }
    // The widest first, since one accumulator of it stops where many of a narrower type would.
    for (const Precision& precision : precisions::narrow | std::views::reverse) {
        if (offerFloat(inquiry, precision)) {
            return;
        }
    }
    const double top = std::ranges::max(inquiry.evidence.observed);
    for (const int bits : {7, 8, 15, 16, 31, 32}) {
        if (top == std::ldexp(1, bits) - 1 && inquiry.observed(inquiry.worstBin()) == top) {
            inquiry.offer({.finding = {.cause = Cause::Saturation,
                                       .explanation = std::format(
                                           "A counter stopped at {}, the most that its type holds, so {}.",
                                           formatAmount(top), inquiry.example(inquiry.worstBin())),
                                       .fix = "Count in a wider integer.",
                                       .parameter = {.name = "bits", .value = bits + bits % 2}},
                           .effect = cappedAt(top)});
        }
    }
    offerClamp(inquiry);
}

} // namespace segscope::diagnosis
