#include "core/diagnosis/rules/classes.h"
#include "core/diagnosis/joint_errors.h"

#include <numbers>

namespace segscope::diagnosis::rules {
namespace {

constexpr double roundBoundBits = 3;
constexpr double endless = std::numeric_limits<double>::infinity();

/// The number in (after, upTo] that has the fewest digits, in binary or in decimal.
double roundestIn(double after, double upTo, bool whole) {
    constexpr int mostDigits = 17;
    if (after < 0 && upTo >= 0) {
        return 0;
    }
    if (const double power = std::exp2(std::floor(std::log2(upTo))); upTo > 0 && power > after) {
        return power;
    }
    const double base = whole ? 2 : 10;
    double step =
        std::pow(base, std::ceil(std::log(std::max(std::abs(after), std::abs(upTo))) / std::log(base)));
    for (int digits = 0; digits < (whole ? 64 : mostDigits); ++digits, step /= base) {
        if (const double number = std::floor(upTo / step) * step; number > after && number <= upTo) {
            return number;
        }
    }
    return upTo;
}

/// As `Fit::evidence`, for a rule that leaves these residuals.
double evidenceOf(const Equations& sample, Key key, std::span<const double> left) {
    constexpr double clearSigmas = 3;
    double bits = 0;
    double changed = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
        const Equation& equation = sample.equations[i];
        const double change = std::abs(equation.residual - left[i]);
        changed += change > clearSigmas * equation.sigma ? 1 : 0;
        bits += std::log2(1 + change / (clearSigmas * equation.sigma + equation.quantum));
    }
    bits += logChoose(static_cast<double>(left.size()), changed) / std::numbers::ln2;
    // Columns that are all alike tell no more than one does.
    const Rows& rows = sample.inquiry.rows();
    const bool copies =
        sample.inquiry.statistics.constant() && key.trait != Trait::Column && rows.sharesIds();
    return copies ? bits / static_cast<double>(rows.width()) : bits;
}

} // namespace

Classes::Classes(const Equations& sample, Key key)
    : sample_(sample), key_(key), entries_(sample.terms.size()) {
    std::vector<double> keys(sample.terms.size());
    std::ranges::transform(sample.terms, keys.begin(), [&](const Term& term) {
        return key.of(term.member, sample.groups, sample.inquiry.rows());
    });
    std::vector<std::uint32_t> order(keys.size());
    if (const double top = keys.empty() ? 0 : std::ranges::max(keys);
        !key.isNumber() && top < 16 * static_cast<double>(keys.size())) {
        std::vector<std::uint32_t> next(static_cast<std::size_t>(top) + 1);
        for (const double each : keys) {
            ++next[static_cast<std::size_t>(each)];
        }
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (std::uint32_t term = 0; term < keys.size(); ++term) {
            order[next[static_cast<std::size_t>(keys[term])]++] = term;
        }
    } else {
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::uint32_t term) { return keys[term]; });
    }
    for (std::uint32_t i = 0; i < order.size(); ++i) {
        const Term& term = sample.terms[order[i]];
        entries_[i] = {.equation = term.equation,
                       .term = order[i],
                       .weight = term.coefficient / sample.equations[term.equation].scale};
        if (keys_.empty() || keys_.back() != keys[order[i]]) {
            keys_.push_back(keys[order[i]]);
            starts_.push_back(i);
        }
    }
    starts_.push_back(static_cast<std::uint32_t>(order.size()));
}

Classes::Bound Classes::boundBefore(std::size_t index) const {
    if (index == 0 || index == size()) {
        return {.key = index == 0 ? -endless : endless};
    }
    const double key = roundestIn(keys_[index - 1], keys_[index], !key_.isNumber());
    const double anyBits = std::log2(static_cast<double>(size()));
    int exponent = 0;
    const bool last = key + 1 == key_.classCount(sample_.inquiry.rows());
    if (key == 0 || std::frexp(key, &exponent) == 0.5 || last) {
        return {.key = key, .cost = key == 0 ? 1 : std::min(roundBoundBits, anyBits)};
    }
    if (key_.isNumber()) {
        return {.key = key, .cost = anyBits + 1};
    }
    // A multiple of a warp, or of a larger power of two, is one of few.
    const int zeros = std::countr_zero(static_cast<std::uint64_t>(key));
    const double aligned = zeros >= 5 ? std::log2(keys_.back()) - zeros + roundBoundBits : endless;
    return {
        .key = key,
        .cost = std::min(anyBits + 1, aligned),
    };
}

std::optional<Fit> Classes::fitOf(std::span<const Run> runs) const {
    constexpr double leastMeanSquare = 0.01; // rounding may be far finer than it is allowed to be

    Fit fit{.rule = {.key = key_, .spans = {}},
            .cost = key_.cost(),
            .times = std::vector<std::uint8_t>(entries_.size(), 1)};
    int most = 1;
    for (const Run& run : runs) {
        for (std::size_t i = starts_[run.first]; i < starts_[run.end]; ++i) {
            fit.times[entries_[i].term] = static_cast<std::uint8_t>(run.times);
        }
        most = std::max(most, run.times);
    }
    const std::vector<double> left =
        sample_.residualsUnder([&](std::size_t term) { return fit.times[term]; });
    double squares = 0;

    for (std::size_t i = 0; i < left.size(); ++i) {
        squares += std::pow(left[i] / sample_.equations[i].sigma / most, 2);
    }
    const auto count = static_cast<double>(left.size());
    if (runs.empty() || !(squares <= JointErrors::squaresLimit(count))) {
        return std::nullopt;
    }
    fit.evidence = evidenceOf(sample_, key_, left);
    fit.misfit = count / 2 * std::log2(squares * most * most / count + leastMeanSquare);

    for (const Run& run : runs) {
        const Bound lo = boundBefore(run.first);
        const Bound hi = boundBefore(run.end);
        const bool one = run.end == run.first + 1 && !key_.isNumber() && std::isfinite(lo.key + hi.key);
        const double only = keys_[run.first];
        fit.rule.spans.push_back(
            {.lo = one ? only : lo.key, .hi = one ? only + 1 : hi.key, .times = run.times});
        fit.cost += (one ? std::min(lo.cost, hi.cost) + 1 : lo.cost + hi.cost) +
                    (run.times > 1 ? run.times : 0) / 2.0 + (&run == runs.data() ? 0 : 1);
        fit.endsOddly = fit.endsOddly || std::max(lo.cost, hi.cost) > roundBoundBits;
    }
    return fit;
}

std::optional<Fit> bestOf(std::vector<Fit> fits) {
    constexpr double rivalBits = 7;
    if (fits.empty()) {
        return std::nullopt;
    }
    std::ranges::stable_sort(fits, {}, &Fit::score);
    Fit& best = fits.front();
    best.rivalled = std::ranges::any_of(fits, [&](const Fit& other) {
        return other.score() < best.score() + rivalBits && other.times != best.times;
    });
    return std::move(best);
}

} // namespace segscope::diagnosis::rules
