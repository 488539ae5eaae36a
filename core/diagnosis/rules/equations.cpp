#include "core/diagnosis/rules/equations.h"

namespace segscope::diagnosis::rules {
namespace {

constexpr double finestShare = 1e-13; ///< of an equation's scale, below which float64 cannot work

} // namespace

Equations::Equations(const Inquiry& asked, const Groups& grouped, bool keeps)
    : inquiry(asked), groups(grouped), keepsDivisor(keeps), arithmetic_(asked.evidence, asked.statistics) {}

void Equations::clear() {
    equations.clear();
    terms.clear();
}

bool Equations::add(std::uint32_t bin) {
    if (groups.sizeOf(bin) == 0) {
        return !inquiry.isWrong(bin);
    }
    if (inquiry.reduction().picks()) {
        return addExtreme(bin);
    }
    // A NaN that should be there hides all else.
    if (!std::isfinite(inquiry.expected(bin))) {
        return true;
    }
    return inquiry.reduction().adds() ? addSum(bin) : addProduct(bin);
}

bool Equations::addLinear(std::uint32_t bin, Equation equation, const auto& coefficientOf) {
    double squares = 0;
    for (std::uint32_t place = 0; const double value : groups.valuesIn(bin)) {
        terms.push_back({.member = {.bin = bin, .place = place++},
                         .equation = static_cast<std::uint32_t>(equations.size()),
                         .coefficient = coefficientOf(value)});
        squares += terms.back().coefficient * terms.back().coefficient;
    }
    equation.scale = squares > 0 ? std::sqrt(squares) : 1;
    equation.sigma = std::max(equation.sigma, finestShare * equation.scale *
                                                  std::sqrt(static_cast<double>(groups.sizeOf(bin))));
    equations.push_back(equation);
    return std::isfinite(equation.residual + squares);
}

bool Equations::addSum(std::uint32_t bin) {
    const Reduction& reduction = inquiry.reduction();
    const bool mean = reduction.reduce == Reduce::Mean;
    // Where all the rows were lost, the bin is as if it had none.
    const bool untouched = inquiry.isEmpty(bin) && (!reduction.initial || reduction.excludesInitial);
    const double observed = untouched ? 0 : inquiry.observed(bin);
    const std::vector<Terms>& all = inquiry.replay.terms;
    const Expectation expected = all.empty() ? arithmetic_.expectExactly(inquiry.expected(bin), observed)
                                             : arithmetic_.expect(all[bin], reduction, bin, observed);
    const double stated =
        (inquiry.evidence.absolute + inquiry.evidence.relative * std::abs(expected.value)) / 2;
    // A mean of the rows that were kept is the number about which their deviations add up to 0.
    const double count = mean ? inquiry.replay.rowsIn(bin) : 1;
    const bool exact = arithmetic_.whole && !mean && std::abs(observed) < arithmetic_.output.plateau();
    const bool follows = mean && !keepsDivisor;
    const double step = inquiry.statistics.constant() ? std::abs(inquiry.statistics.leastValue) : 0;
    return addLinear(
        bin,
        {.residual = (observed - expected.value) * count,
         .sigma =
             std::max({expected.sigma, stated, exact ? 0 : arithmetic_.output.halfUlp(observed)}) * count,
         .quantum = std::max(step, arithmetic_.whole ? 1.0 : 0.0),
         .mustKeepOf = follows && !untouched ? count : 0},
        [shift = follows ? observed : 0](double value) { return value - shift; });
}

bool Equations::addProduct(std::uint32_t bin) {
    const double expected = inquiry.expected(bin);
    const double observed =
        inquiry.isEmpty(bin) && (!inquiry.reduction().initial || inquiry.reduction().excludesInitial)
            ? 1
            : inquiry.observed(bin);
    if (expected == 0) {
        return true;
    }
    const double sigma =
        arithmetic_.expectProduct(expected, static_cast<double>(groups.sizeOf(bin)) + 1, observed).sigma;
    return addLinear(bin,
                     {.residual = std::log(std::abs(observed / expected)),
                      .sigma = sigma / std::abs(expected),
                      .quantum = arithmetic_.whole ? 1.0 : 0.0},
                     [](double value) { return std::log(std::abs(value)); });
}

bool Equations::addExtreme(std::uint32_t bin) {
    constexpr double sure = 1e-3;
    const Reduction& reduction = inquiry.reduction();
    const double observed = inquiry.observed(bin);
    const std::span values = groups.valuesIn(bin);
    const auto holds = [&](double value) { return within(0, arithmetic_.output.round(value), observed); };
    const auto holders = std::ranges::count_if(values, holds);
    const bool untouched = inquiry.isEmpty(bin);
    const bool allLost = untouched && holders == 0 && (!reduction.initial || reduction.excludesInitial);
    // Of a long bin's rows that are all alike in this, some will do. The step is odd, so as to meet every
    // lane.
    const std::size_t step = values.size() / mostAlikeRows | 1U;
    std::vector<std::uint32_t> hidden;
    for (std::uint32_t place = 0; place < values.size(); ++place) {
        const bool kept = holds(values[place]);
        if (place % step != 0 && !kept && (allLost || !reduction.beats(values[place], observed))) {
            continue;
        }
        if (kept ? holders == 1 && !untouched : allLost || reduction.beats(values[place], observed)) {
            terms.push_back({.member = {.bin = bin, .place = place},
                             .equation = static_cast<std::uint32_t>(equations.size()),
                             .coefficient = 1});
            equations.push_back({.residual = kept ? 0.0 : -1.0,
                                 .sigma = sure,
                                 .quantum = std::numeric_limits<double>::infinity()});
        } else {
            hidden.push_back(place);
        }
    }
    // The other rows count for nothing, and show where two rules that fit would differ.
    for (const std::uint32_t place : equations.empty() ? std::span<std::uint32_t>() : hidden) {
        terms.push_back({.member = {.bin = bin, .place = place},
                         .equation = static_cast<std::uint32_t>(equations.size() - 1)});
    }
    return holders != 0 || untouched;
}

} // namespace segscope::diagnosis::rules
