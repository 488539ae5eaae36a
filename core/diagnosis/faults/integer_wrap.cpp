// integer-wrap: a narrow counter starts again from its lowest value.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {

namespace {

auto wrapping(double period, bool isSigned) {
    return [period, lowest = isSigned ? -period / 2 : 0](double sum) {
        return sum - period * std::floor((sum - lowest) / period);
    };
}

/// Where floats cannot be added atomically, kernels scale them to 32-bit integers.
void offerFixedPoint(const Inquiry& inquiry) {
    constexpr int bits = 32;
    constexpr int fewestWholeBits = 4;
    const std::uint32_t worst = inquiry.worstBin();
    const auto [least, greatest] = std::ranges::minmax(inquiry.evidence.observed);
    for (int whole = fewestWholeBits; whole < bits; ++whole) {
        const double period = std::ldexp(1, whole);
        const double step = std::ldexp(1, whole - bits);
        for (const bool isSigned : {true, false}) {
            const auto wrap = wrapping(period, isSigned);
            if (wrap(least) == least && wrap(greatest) == greatest &&
                std::abs(inquiry.excess(worst)) > period / 2 &&
                within(inquiry.replay.allowance(worst) + step * inquiry.replay.rowsIn(worst),
                       wrap(inquiry.expected(worst)), inquiry.observed(worst)) &&
                inquiry.offer(
                    {.finding = {.cause = Cause::IntegerWrap,
                                 .explanation = std::format(
                                     "The sums wrap round at {}, as in {} {}.{} fixed point, so {}.",
                                     formatAmount(isSigned ? period / 2 : period),
                                     isSigned ? "signed" : "unsigned", whole, bits - whole,
                                     inquiry.example(worst)),
                                 .fix = "Accumulate in 64 bits or in floats, or choose the scale from the "
                                        "largest possible sum.",
                                 .parameter = {.name = "bits", .value = bits},
                                 .confidence =
                                     inquiry.evidence.precision.digits >= precisions::float32.digits ||
                                             inquiry.replay.wrong.size() >= minTellingBins
                                         ? Confidence::Exact
                                         : Confidence::Likely},
                     .effect = Store{.apply = wrap, .errorPerRow = step}})) {
                return;
            }
        }
    }
}

} // namespace

void suspectIntegerWrap(const Inquiry& inquiry) {
    if (!inquiry.sumsPlainly()) {
        return;
    }
    if (!inquiry.statistics.whole) {
        offerFixedPoint(inquiry);
        return;
    }
    std::vector<int> widths{8, 16, 32};
    // A packed counter may have any width, but one or two bins could fit such a width by chance.
    for (int bits = 2;
         bits < 32 && inquiry.replay.wrong.size() >= minTellingBins && inquiry.model.faults().empty();
         ++bits) {
        widths.push_back(bits);
    }
    const std::uint32_t worst = inquiry.worstBin();
    const auto [least, greatest] = std::ranges::minmax(inquiry.evidence.observed);
    for (const int bits : widths) {
        for (const bool isSigned : {false, true}) {
            const double period = std::ldexp(1, bits);
            const double lowest = isSigned ? -period / 2 : 0;
            const auto wrap = wrapping(period, isSigned);
            if (wrap(inquiry.expected(worst)) == inquiry.observed(worst) &&
                (bits % 8 == 0 || greatest - least >= period / 2) &&
                std::ranges::all_of(inquiry.evidence.observed,
                                    [&](double value) { return wrap(value) == value; }) &&
                inquiry.offer(
                    {.finding =
                         {.cause = Cause::IntegerWrap,
                          .explanation =
                              std::format("{} {}-bit counter wrapped round after {}, so {}.",
                                          isSigned ? "A signed" : "An unsigned", bits,
                                          formatAmount(lowest + period - 1), inquiry.example(worst)),
                          .fix =
                              "Accumulate in a wider integer; an output often takes the type of its input.",
                          .parameter = {.name = "bits", .value = bits}},
                     .effect = Store{.apply = wrap}})) {
                return;
            }
        }
    }
}

} // namespace segscope::diagnosis
