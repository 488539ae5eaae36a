// integer-wrap: a narrow counter starts again from its lowest value.
#include "core/diagnosis/inquiry.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {

void suspectIntegerWrap(const Inquiry& inquiry) {
    if (!inquiry.statistics.whole || !inquiry.addsPlainly()) {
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
            const auto wrap = [=](double sum) { return sum - period * std::floor((sum - lowest) / period); };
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
                     .effect = Store{wrap}})) {
                return;
            }
        }
    }
}

} // namespace segscope::diagnosis
