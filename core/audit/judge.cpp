#include "core/audit/judge.h"

#include "core/audit/honest_rounding.h"
#include "core/diagnosis/diagnosis.h"
#include "core/diagnosis/replay.h"
#include "core/diagnosis/trace.h"
#include "core/sum/value_statistics.h"

#include "core/audit/alignment.h"
#include "core/audit/empty_bins.h"
#include "core/audit/sensitivity.h"
#include <format>

namespace segscope {

namespace {

using diagnosis::Evidence;

/// The rule that an output is held to.
struct Standard {
    std::function<double(std::size_t bin, double expected, double found)> allowance;
    std::function<double()> sensitivity; ///< only for an output that passes
};

/// `evidence` has no observed values, which are costly, and are needed only where there is a mismatch.
/// What it works out on the way goes into `baseline`, which the standard refers to.
Standard standardFor(const Evidence& evidence, const Values& expected, const Values& found,
                     const Tolerance& tolerance, Baseline& baseline, const Progress& progress) {
    const diagnosis::Rows& rows = evidence.rows;
    const diagnosis::RowStatistics statistics =
        rows.weighted ? baseline.statistics.emplace(rows, progress) : diagnosis::RowStatistics();
    const diagnosis::Arithmetic arithmetic(evidence, statistics);
    const bool sums = rows.weighted && rows.reduction.adds();
    const auto fixedAt = [&, arithmetic, sums](const FixedAllowance& allowance) {
        return [&, arithmetic, sums, allowance] {
            return sums ? surveySums(rows, arithmetic, expected, found, allowance, progress).sensitivity
                        : sensitivityOf(rows, expected, allowance, progress);
        };
    };
    if (tolerance.isNumeric()) {
        const FixedAllowance stated = [tolerance](double right) {
            return tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * std::abs(right);
        };
        return {.allowance = [stated](std::size_t /*bin*/, double right,
                                      double /*found*/) { return stated(right); },
                .sensitivity = fixedAt(stated)};
    }
    const Reduce reduce = rows.reduction.reduce;
    const bool integerMean = reduce == Reduce::Mean && evidence.integers;
    const bool exactIntegers = expected.type == ElementType::Int64 && evidence.integers;
    const FixedAllowance once = [arithmetic](double right) {
        return arithmetic.expectExactly(right, 0).allowance;
    };
    if (exactIntegers || rows.reduction.picks() || (reduce == Reduce::Sum && arithmetic.strict) ||
        (tolerance.exact && !integerMean)) {
        // The reference of a fraction has been rounded itself, so it cannot tell which way a near tie should
        // go.
        return {.allowance =
                    [arithmetic](std::size_t /*bin*/, double right, double given) {
                        const bool rounded = !arithmetic.integerOutput &&
                                             (!arithmetic.whole || arithmetic.output.round(right) == given);
                        return rounded ? arithmetic.output.halfUlp(right) : 0;
                    },
                .sensitivity = fixedAt(once)};
    }
    const auto anyError = [](std::size_t /*bin*/, double /*expected*/, double /*found*/) {
        return std::numeric_limits<double>::infinity();
    };
    if (const Survey survey =
            sums ? surveySums(rows, arithmetic, expected, found, {}, progress) : Survey{.honest = false};
        survey.honest) {
        return {.allowance = anyError, .sensitivity = [survey] { return survey.sensitivity; }};
    }
    Evidence whole = evidence;
    whole.observed = numbersOf<double>(found);
    const diagnosis::Replay* replay =
        &baseline.replay.emplace(whole, statistics, diagnosis::Model(), progress);
    if (sums && wasAddedSorted(whole, arithmetic, replay->wrong, progress)) {
        return {.allowance = anyError, .sensitivity = fixedAt(once)};
    }
    const double factors = static_cast<double>(rows.count) / rows.extent.bins();
    return {.allowance = [replay](std::size_t bin, double /*expected*/,
                                  double /*found*/) { return replay->allowance(bin); },
            .sensitivity = fixedAt([arithmetic, factors](double right) {
                return arithmetic.expectProduct(right, factors, right).allowance;
            })};
}

/// No engine makes products, so `reference` has only counted the rows.
void multiply(Answer& reference, Evidence evidence, const Progress& progress) {
    evidence.observed.resize(evidence.rows.extent.bins());
    const diagnosis::RowStatistics statistics(evidence.rows, progress);
    std::vector<double> products = diagnosis::Replay(evidence, statistics, {}, progress).sums;
    const auto tooLarge = std::ranges::find_if(
        products, [](double product) { return std::abs(product) >= precisions::float64.plateau(); });
    if (evidence.integers && tooLarge != products.end()) {
        throw InputError(
            std::format(
                "the product at {} is about {:.3g}, and products of integers are judged only below 2^53",
                formatPlace(evidence.order.placeOf(static_cast<std::uint64_t>(tooLarge - products.begin()))),
                *tooLarge),
            "data");
    }
    reference.values = arrayOf(std::move(products), reference.shown().shape);
    reference.reduce = Reduce::Prod;
}

Finding beyondFloat64() {
    return {
        .cause = Cause::Unexplained,
        .explanation =
            "These integers are too large for a replay, which is in float64, to show so small a difference.",
        .fix = "Audit their high and low halves apart.",
        .confidence = Confidence::Unexplained};
}

Finding roundingBeyond(const Precision& precision) {
    return {.cause = Cause::Rounding,
            .explanation = "Nothing was lost. The sums differ by no more than adding in " +
                           std::string(precision.name) + " explains, but by more than was allowed.",
            .fix = "Accumulate in a wider type, or allow the error.",
            .confidence = Confidence::Likely};
}

void note(Tolerated& tolerated, double error, double right, const auto& bin) {
    ++tolerated.bins;
    tolerated.relativeError = std::max(tolerated.relativeError, right == 0 ? 0 : error / std::abs(right));
    if (error > tolerated.error) {
        tolerated.error = error;
        tolerated.worst = bin();
    }
}

/// The exact sum of some differences between elements of one type.
class Shortfall {
public:
    explicit Shortfall(ElementType type)
        : format_(formatOf(type)), low_(format_.isFloat() ? format_.minExponent() : 0) {}

    void add(std::uint64_t larger, std::uint64_t smaller) {
        if (format_.isFinite(larger) && format_.isFinite(smaller)) {
            Decoded less = decode(smaller, format_);
            less.negative = !less.negative;
            addTerm(sum_, low_, decode(larger, format_));
            addTerm(sum_, low_, less);
        }
    }
    [[nodiscard]] double amount() const {
        return std::bit_cast<double>(roundSum(sum_, low_, 1, ElementType::Float64).value_or(0));
    }
    /// Where they are counts.
    [[nodiscard]] std::int64_t rows() const { return static_cast<std::int64_t>(sum_[0]); }

private:
    ElementFormat format_;
    int low_;
    std::array<Limb, maxSumLimbs> sum_{};
};

std::pair<Difference, Tolerated> compareWithin(const Values& expected, const Values& found,
                                               const OutputOrder& order, const auto& allowance,
                                               bool areCounts) {
    Difference difference{.excused = std::vector<bool>(expected.count)};
    Tolerated tolerated;
    Shortfall missing(expected.type);
    Shortfall surplus(expected.type);
    double largest = 0;
    for (std::size_t bin = 0; bin < expected.count; ++bin) {
        const ExactValue right = expected.exactAt(bin);
        const ExactValue given = found.exactAt(bin);
        const double error = gapBetween(right, given);
        const auto here = [&] {
            return DifferingBin{.place = order.placeOf(bin),
                                .type = expected.type,
                                .reference = expected[bin],
                                .observed = found[bin]};
        };
        if (error != 0 && std::isfinite(error) && error <= allowance(bin, right.rounded, given.rounded)) {
            difference.excused[bin] = true;
            note(tolerated, error, right.rounded, here);
        } else if (error != 0) {
            ++difference.bins;
            given < right ? missing.add(expected[bin], found[bin]) : surplus.add(found[bin], expected[bin]);
            if (error > largest) {
                largest = error;
                difference.worst = here();
            }
        }
    }
    if (areCounts) {
        difference.missing = missing.rows();
        difference.surplus = surplus.rows();
    } else {
        difference.weight = {.missing = missing.amount(), .surplus = surplus.amount()};
    }
    return {std::move(difference), std::move(tolerated)};
}

} // namespace

Evidence evidenceFor(const diagnosis::Rows& rows, Shape layout, const ObservedArray& observed,
                     const OutputOrder& order, const Tolerance& tolerance) {
    return {.rows = rows,
            .observed = {},
            .shape = layout,
            .precision = observed.precision,
            .accumulator =
                tolerance.accumulator ? std::optional(precisionOf(*tolerance.accumulator)) : std::nullopt,
            .integers = !formatOf(observed.array.values.type).isFloat(),
            .order = order,
            .relative = tolerance.relative.value_or(0),
            .absolute = tolerance.absolute.value_or(0)};
}

Judgement judge(Evidence evidence, Answer reference, const ObservedArray& observed,
                const Tolerance& tolerance, const Progress& progress) {
    const diagnosis::Rows& rows = evidence.rows;
    diagnosis::Reduction& reduction = evidence.rows.reduction;
    std::optional<double> empty;
    if (const std::span counts = reference.rowCounts(); !reduction.initial) {
        empty = tolerance.empty ? observed.precision.round(*tolerance.empty)
                                : emptyValueOf(observed, reduction.reduce,
                                               [&](std::size_t bin) { return counts[bin] == 0; });
        reduction.empty = *empty;
    }
    if (reduction.reduce == Reduce::Prod) {
        multiply(reference, evidence, progress);
    }
    Answer side = align(reference, observed.array.values, empty);
    const Values expected = reference.shown().values;
    const Values found = side.shown().values;
    Baseline baseline;
    const Standard standard = standardFor(evidence, expected, found, tolerance, baseline, progress);
    auto [difference, tolerated] =
        compareWithin(expected, found, evidence.order, standard.allowance, side.binnedIsKnown);

    tolerated.byNumbers = tolerance.isNumeric();
    difference.lengthsDiffer =
        rows.arrays && rows.arrays->data && rows.arrays->data->count != rows.arrays->items();

    const auto sensitivity = difference.any() ? std::nullopt : std::optional(standard.sensitivity());

    Diagnosis diagnosis;
    if (difference.any()) {
        const Precision accumulator = evidence.accumulator.value_or(evidence.precision);
        const bool integers = expected.type == ElementType::Int64 && evidence.integers;
        evidence.observed = numbersOf<double>(observed.array.values);
        diagnosis = diagnose(std::move(evidence), progress, std::move(baseline));
        if (diagnosis.findings.empty()) {
            diagnosis = {.findings = {integers ? beyondFloat64() : roundingBeyond(accumulator)}};
        }
    }
    if (!side.binnedIsKnown && (diagnosis.trace || !difference.any())) {
        side.binnedIsKnown = true;
        side.ledger.binned += diagnosis.trace ? diagnosis.trace->gained() : 0;
    }
    return {.reference = std::move(reference),
            .observed = std::move(side),
            .difference = std::move(difference),
            .tolerated = tolerated.bins != 0 ? std::optional(tolerated) : std::nullopt,
            .diagnosis = std::move(diagnosis),
            .empty = empty.value_or(0),
            .sensitivity = sensitivity};
}

} // namespace segscope
