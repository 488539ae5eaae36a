// scaled: every bin is off by one factor, which no number of runs into one output would give.
#include "core/diagnosis/inquiry.h"

#include <format>

namespace segscope::diagnosis {

void suspectScaled(const Inquiry& inquiry) {
    constexpr double maxScatter = 0.1; // of the change that the factor makes
    constexpr double fineScatter = 1e-4;
    constexpr double simpleFactorSlack = 0.01;
    if (!inquiry.addsPlainly() || inquiry.reduction().initial) {
        return;
    }
    double product = 0;
    double squares = 0;
    std::vector<std::size_t> filled;
    Interval extent{.lo = std::numeric_limits<double>::infinity(),
                    .hi = -std::numeric_limits<double>::infinity()};
    for (std::size_t bin = 0; bin < inquiry.replay.sums.size(); ++bin) {
        if (const double expected = inquiry.expected(bin);
            inquiry.replay.rowsIn(bin) != 0 && expected != 0 && std::isfinite(inquiry.excess(bin))) {
            product += inquiry.observed(bin) * expected;
            squares += expected * expected;

            extent = {.lo = std::min(extent.lo, expected), .hi = std::max(extent.hi, expected)};
            filled.push_back(bin);
        }
    }
    // A second pass, over what the first leaves, gives the last digits.
    const double rough = product / squares;
    double correction = 0;
    double left = 0;
    for (const std::size_t bin : filled) {
        const double error = inquiry.observed(bin) - rough * inquiry.expected(bin);
        correction += error * inquiry.expected(bin);
        left += error * error;
    }
    const double fitted = rough + correction / squares;
    const double scatter = std::sqrt(left / squares);
    // Any factor fits one value, so only a simple one is then offered.
    const bool varied = filled.size() >= minTellingBins && extent.lo != extent.hi;
    if (!(scatter < maxScatter * std::min(std::abs(fitted - 1), std::abs(fitted)))) {
        return;
    }
    // The bits of a float that is always the same, read as an integer, look like a vast factor.
    if (inquiry.statistics.constant() && inquiry.model.faults().empty() &&
        std::abs(std::log2(std::abs(fitted))) > precisions::float32.digits) {
        suspectWrongType(inquiry);
        if (inquiry.proved()) {
            return;
        }
    }
    // The factor with the fewest digits comes first, since the fit is only as good as the rounding.
    const double nearWhole = std::abs(fitted) < 1 ? 1 / std::round(1 / fitted) : std::round(2 * fitted) / 2;
    for (const double factor : {nearWhole, fitted}) {
        const bool isRuns =
            inquiry.reduction().reduce == Reduce::Sum && fitted > 1 && fitted <= maxRuns &&
            std::abs(fitted / std::round(fitted) - 1) < std::max(scatter, fineScatter * fineScatter);
        // Rows that are lost at random also shrink every bin, and coarse rounding can hide their noise.
        const bool sure = varied && (factor == nearWhole || scatter < fineScatter * std::abs(fitted));
        const bool simple = factor == nearWhole && std::abs(std::log2(std::abs(factor))) <= 2;
        if ((varied || simple) && !isRuns && factor != 1 &&
            std::abs(factor / fitted - 1) < simpleFactorSlack &&
            inquiry.offer(
                {.finding = {.cause = Cause::Scaled,
                             .explanation = std::format("Every bin holds {:.6g} times what it should: {}.",
                                                        factor, inquiry.example(inquiry.worstBin())),
                             .fix = "Look for a scale, an alpha or a normalisation that is applied twice or "
                                    "not at all.",
                             .confidence = sure ? Confidence::Exact : Confidence::Likely},
                 .effect = Store{.apply = [factor](double sum) { return factor * sum; }, .gain = factor}})) {
            return;
        }
    }
}

} // namespace segscope::diagnosis
