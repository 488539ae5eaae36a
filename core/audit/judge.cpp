#include "core/audit/judge.h"

#include "core/audit/honest_rounding.h"
#include "core/diagnosis/diagnosis.h"
#include "core/diagnosis/replay.h"
#include "core/diagnosis/trace.h"
#include "core/sum/value_statistics.h"

namespace segscope {

namespace {

using diagnosis::Evidence;

bool holdsIntegers(const Values& values) {
    const auto isInteger = [](double value) {
        return value == std::trunc(value) && std::abs(value) < 0x1p62;
    };
    return !formatOf(values.type).isFloat() || allOf(values, isInteger);
}

/// Whether the numbers could be counts of rows, with no total near the limit of int64.
bool couldBeCounts(const Values& values) {
    return holdsIntegers(values) && allOf(values, [](double value) { return std::abs(value) < 0x1p36; });
}

/// Gives both sides values of one type: int64 where that holds them, and otherwise float64.
Answer align(Answer& reference, const Values& observed) {
    const Dimensions dimensions = reference.shown().shape;
    Answer side{.ledger = reference.ledger};
    if (reference.reduce == Reduce::Count && couldBeCounts(observed)) {
        side.counts = arrayOf(numbersOf<std::int64_t>(observed), dimensions);
        side.ledger.binned = std::reduce(side.rowCounts().begin(), side.rowCounts().end());
        reference.weights.reset();
        return side;
    }

    const Values expected = reference.shown().values;
    const bool integers = expected.type == ElementType::Int64 && holdsIntegers(observed);
    const auto converted = [&](const Values& values) {
        return integers ? arrayOf(numbersOf<std::int64_t>(values), dimensions)
                        : arrayOf(numbersOf<double>(values), dimensions);
    };
    if (reference.reduce == Reduce::Count) {
        const Ledger& ledger = reference.ledger;
        WeightLedger ones{.input = static_cast<double>(ledger.input),
                          .binned = static_cast<double>(ledger.binned),
                          .outside = static_cast<double>(ledger.outside())};
        std::ranges::copy(ledger.skipped, ones.skipped.begin());
        reference.weights = ones;
    }
    if (!reference.values || (expected.type == ElementType::Int64) != integers) {
        reference.values = converted(expected);
    }
    reference.reduce = side.reduce = Reduce::Sum;
    side.values = converted(observed);
    side.binnedIsKnown = false;

    WeightLedger weights = reference.weights.value_or(WeightLedger{});
    const double referenceTotal = finiteTotal(reference.shown().values);
    const double observedTotal = finiteTotal(side.shown().values);
    weights.unaccounted = referenceTotal - observedTotal;
    // Rounded bins need not add up to the weight that was binned, and that much is no loss.
    weights.binned = weights.binned == referenceTotal ? observedTotal : weights.binned - weights.unaccounted;
    side.weights = weights;
    return side;
}

/// How far each bin may be from the reference. `evidence` is costly, and is asked for only where there is a
/// mismatch.
std::function<double(std::size_t bin, double expected)>
allowanceFor(const diagnosis::Rows& rows, const Values& expected, const Values& found,
             const Precision& precision, const Tolerance& tolerance,
             const std::function<Evidence()>& evidence, const Progress& progress) {
    if (tolerance.isNumeric()) {
        return [tolerance](std::size_t /*bin*/, double right) {
            return tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * std::abs(right);
        };
    }
    const diagnosis::RowStatistics statistics =
        rows.weighted ? diagnosis::RowStatistics(rows, progress) : diagnosis::RowStatistics();
    const bool integers = rows.arrays && rows.arrays->data && !formatOf(rows.arrays->data->type).isFloat();
    if (statistics.whole || integers) {
        return [](std::size_t /*bin*/, double /*expected*/) { return 0.0; };
    }
    if (tolerance.exact) {
        return [precision](std::size_t /*bin*/, double right) { return precision.halfUlp(right); };
    }
    if (roundingExplains(rows, expected, found, precision, progress)) {
        return
            [](std::size_t /*bin*/, double /*expected*/) { return std::numeric_limits<double>::infinity(); };
    }
    return [allowances = diagnosis::Replay(evidence(), statistics, {}, progress).allowances](
               std::size_t bin, double /*expected*/) { return allowances[bin]; };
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
                                               const Dimensions& shape, const auto& allowance,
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
            return DifferingBin{.place = placeOf(bin, shape),
                                .type = expected.type,
                                .reference = expected[bin],
                                .observed = found[bin]};
        };
        if (error != 0 && std::isfinite(error) && error <= allowance(bin, right.rounded)) {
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

Judgement judge(const diagnosis::Rows& rows, Shape layout, Answer reference, const ObservedArray& observed,
                const Tolerance& tolerance, const Progress& progress) {
    const Precision& precision = observed.precision;
    Answer side = align(reference, observed.array.values);
    const auto evidence = [&] {
        return Evidence{.rows = rows,
                        .observed = numbersOf<double>(observed.array.values),
                        .shape = layout,
                        .precision = precision,
                        .relative = tolerance.relative.value_or(0),
                        .absolute = tolerance.absolute.value_or(0)};
    };
    const Values expected = reference.shown().values;
    const Values found = side.shown().values;
    const auto allowance = allowanceFor(rows, expected, found, precision, tolerance, evidence, progress);
    auto [difference, tolerated] =
        compareWithin(expected, found, observed.array.shape, allowance, side.binnedIsKnown);
    tolerated.byNumbers = tolerance.isNumeric();
    difference.lengthsDiffer =
        rows.arrays && rows.arrays->data && rows.arrays->data->count != rows.arrays->items();

    Diagnosis diagnosis = difference.any() ? diagnose(evidence(), progress) : Diagnosis{};
    if (difference.any() && diagnosis.findings.empty()) {
        diagnosis = {
            .findings = {expected.type == ElementType::Int64 ? beyondFloat64() : roundingBeyond(precision)}};
    }
    if (!side.binnedIsKnown && (diagnosis.trace || !difference.any())) {
        side.binnedIsKnown = true;
        side.ledger.binned +=
            diagnosis.trace ? diagnosis.trace->total().admitted - diagnosis.trace->total().lost : 0;
    }
    return {.reference = std::move(reference),
            .observed = std::move(side),
            .difference = std::move(difference),
            .tolerated = tolerated.bins != 0 ? std::optional(tolerated) : std::nullopt,
            .diagnosis = std::move(diagnosis)};
}

} // namespace segscope
