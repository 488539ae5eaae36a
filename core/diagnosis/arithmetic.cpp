#include "core/diagnosis/arithmetic.h"
#include <numbers>

namespace segscope::diagnosis {

Arithmetic::Arithmetic(const Evidence& evidence, const RowStatistics& statistics)
    : output(evidence.precision),
      accumulator(evidence.accumulator.value_or(output)),
      integerOutput(evidence.integers),
      multiplied(evidence.rows.arrays && evidence.rows.arrays->multiplied),
      whole(statistics.whole) {
    // Larger numbers are whole only because their type has no room for a fraction.
    const bool small = std::max(statistics.greatestValue, -statistics.leastValue) < output.plateau() / 2;
    strict = whole && (integerOutput || !evidence.rows.weighted || (small && !evidence.accumulator));
}

Expectation Arithmetic::expectExactly(double value, double observed) const {
    const bool rounds = !integerOutput && std::isfinite(observed) && !output.holds(value);
    const double halfUlp = rounds ? output.halfUlp(value) : 0;
    return {.value = value, .allowance = halfUlp, .sigma = halfUlp};
}

Expectation Arithmetic::expectProduct(double value, double factors, double observed) const {
    constexpr double sigmas = 4;
    if (!std::isfinite(value) ||
        (whole && std::abs(value) <= std::min(output.plateau(), accumulator.plateau()))) {
        return {.value = value};
    }
    // Each product is off by a relative error of at most u, whatever the order.
    const double each = 1 / accumulator.plateau() + (multiplied ? 1 / output.plateau() : 0) +
                        static_cast<double>(std::numeric_limits<long double>::epsilon());
    const double last = output.halfUlp(value) + (factors - 1) * accumulator.halfUlp(0);
    const double relative = std::abs(std::expm1(factors * (observed / value > 1 ? each : std::log1p(-each))));
    return {.value = value,
            .allowance = std::abs(value) * relative + last,
            .sigma = std::abs(value) * std::min(factors, sigmas * std::sqrt(factors)) * each / 2 + last};
}

Expectation Arithmetic::expect(const Terms& terms, const Reduction& reduction, std::size_t bin,
                               double observed) const {
    constexpr double inputRoots = 4;    // as for the errors of adding
    constexpr double meanRoundings = 4; // of the sum, the count, its reciprocal and the quotient
    constexpr double harmlessSigmas = 3;
    if (terms.count() == 0) {
        return {.value = reduction.empty};
    }
    const bool mean = reduction.reduce == Reduce::Mean;
    const double divisor = reduction.divisorOf(bin, terms.count());
    const double sum = terms.sum();
    if (!std::isfinite(sum / divisor)) {
        return {.value = sum / divisor};
    }
    if (mean && integerOutput) {
        // Libraries round down, or towards zero.
        const double fraction = sum / divisor == std::trunc(sum / divisor) ? 0 : std::nextafter(1.0, 0.0);
        return {.value = sum / divisor, .allowance = fraction, .sigma = fraction, .drift = fraction};
    }
    const bool productsAreExact = !multiplied || terms.magnitude() <= output.plateau();
    if (!mean && (strict || (whole && productsAreExact && terms.magnitude() <= accumulator.plateau()))) {
        return expectExactly(sum, observed);
    }

    const double alike = std::abs(sum);
    const double unlike = std::sqrt(terms.squares());
    // A mean may divide each value before it adds them.
    const double inputError =
        (multiplied ? 1 / output.plateau() : 0) + (mean ? 1 / accumulator.plateau() : 0);
    const double last =
        mean ? meanRoundings * output.halfUlp(sum / divisor) * std::abs(divisor) : output.halfUlp(sum);
    const bool roundsAgain = mean || output.digits < accumulator.digits;
    const double allowance = terms.allowance(accumulator, observed * divisor) +
                             inputError * std::min(terms.magnitude(), alike + inputRoots * unlike) +
                             (roundsAgain ? last : 0);
    const double sigma =
        std::hypot(std::max(terms.sigma(accumulator), terms.harmless(accumulator) / harmlessSigmas),
                   inputError * std::max(alike, unlike) / 2, last / std::numbers::sqrt3);
    return {.value = sum / divisor,
            .allowance = allowance / std::abs(divisor),
            .sigma = sigma / std::abs(divisor),
            .drift = (terms.drift() +
                      std::copysign(inputError * alike + (roundsAgain ? last : 0), terms.drift())) /
                     divisor};
}

} // namespace segscope::diagnosis
