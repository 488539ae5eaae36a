#include "core/audit/judge.h"

#include "core/audit/honest_rounding.h"
#include "core/diagnosis/replay.h"
#include "core/sum/value_statistics.h"

namespace segscope::audit {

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
Histogram align(Histogram& reference, const Values& observed) {
    const Shape shape = reference.grid.shape();
    const Dimensions dimensions{shape.nx(), shape.ny()};
    if (reference.reduce == Reduce::Count && couldBeCounts(observed)) {
        Histogram side{.grid = Grid(shape), .ledger = reference.ledger};
        withElementType(observed.type, [&]<ElementType Type> {
            for (std::size_t bin = 0; bin < observed.count; ++bin) {
                side.grid.counts()[bin] = observed.numberAt<Type, std::int64_t>(bin);
            }
        });
        side.ledger.binned = side.grid.total();
        reference.weights.reset();
        return side;
    }
    Histogram side{.grid = Grid::withoutCounts(shape), .ledger = reference.ledger};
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
    side.known = Known::Values;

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
std::function<long double(std::size_t bin, long double expected)>
allowanceFor(const diagnosis::Rows& rows, const Values& expected, const Values& found,
             const Precision& precision, const Tolerance& tolerance,
             const std::function<Evidence()>& evidence, const Progress& progress) {
    if (tolerance.isNumeric()) {
        return [tolerance](std::size_t /*bin*/, long double right) {
            return tolerance.absolute.value_or(0) + tolerance.relative.value_or(0) * std::abs(right);
        };
    }
    const diagnosis::RowStatistics statistics =
        rows.weighted ? diagnosis::RowStatistics(rows, progress) : diagnosis::RowStatistics();
    const bool integers = rows.arrays && rows.arrays->data && !formatOf(rows.arrays->data->type).isFloat();
    if (statistics.whole || integers) {
        return [](std::size_t /*bin*/, long double /*expected*/) { return 0.0L; };
    }
    if (tolerance.exact) {
        return [precision](std::size_t /*bin*/, long double right) -> long double {
            return precision.halfUlp(static_cast<double>(right));
        };
    }
    if (roundingExplains(rows, expected, found, precision, progress)) {
        return [](std::size_t /*bin*/, long double /*expected*/) {
            return std::numeric_limits<long double>::infinity();
        };
    }
    return [allowances = diagnosis::Replay(evidence(), statistics, {}, progress).allowances](
               std::size_t bin, long double /*expected*/) -> long double { return allowances[bin]; };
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

void note(Tolerated& tolerated, long double error, long double right, const auto& bin) {
    ++tolerated.bins;
    tolerated.relativeError =
        std::max(tolerated.relativeError, right == 0 ? 0 : static_cast<double>(error / std::abs(right)));
    if (error > tolerated.error) {
        tolerated.error = static_cast<double>(error);
        tolerated.worst = bin();
    }
}

std::pair<Difference, Tolerated> compareWithin(const Values& expected, const Values& found,
                                               const Dimensions& shape, const auto& allowance, Known known) {
    Difference difference{.excused = std::vector<bool>(expected.count)};
    Tolerated tolerated;
    std::array<long double, 2> amounts{}; // missing and surplus
    long double largest = 0;
    for (std::size_t bin = 0; bin < expected.count; ++bin) {
        const long double right = numberOf(expected[bin], expected.type);
        const long double given = numberOf(found[bin], found.type);
        const long double error = gapBetween(right, given);
        const auto here = [&] {
            return DifferingBin{.place = placeOf(bin, shape),
                                .type = expected.type,
                                .reference = expected[bin],
                                .observed = found[bin]};
        };
        if (error != 0 && std::isfinite(error) && error <= allowance(bin, right)) {
            difference.excused[bin] = true;
            note(tolerated, error, right, here);
        } else if (error != 0) {
            ++difference.bins;
            amounts[given < right ? 0 : 1] += std::isfinite(error) ? error : 0;
            if (error > largest) {
                largest = error;
                difference.worst = here();
            }
        }
    }
    if (known == Known::Rows) {
        difference.missing = static_cast<std::int64_t>(amounts[0]);
        difference.surplus = static_cast<std::int64_t>(amounts[1]);
    } else {
        difference.weight = {.missing = static_cast<double>(amounts[0]),
                             .surplus = static_cast<double>(amounts[1])};
    }
    return {std::move(difference), std::move(tolerated)};
}

} // namespace

Judgement judge(const diagnosis::Rows& rows, Histogram reference, const Array& observed,
                const Precision& precision, const Tolerance& tolerance, const Progress& progress) {
    Histogram side = align(reference, observed.values);
    const auto evidence = [&] {
        return Evidence{.rows = rows,
                        .observed = numbersOf<double>(observed.values),
                        .shape = reference.grid.shape(),
                        .precision = precision,
                        .relative = tolerance.relative.value_or(0),
                        .absolute = tolerance.absolute.value_or(0)};
    };
    const Values expected = reference.shown().values;
    const Values found = side.shown().values;
    const auto allowance = allowanceFor(rows, expected, found, precision, tolerance, evidence, progress);
    auto [difference, tolerated] = compareWithin(expected, found, observed.shape, allowance, side.known);
    difference.lengthsDiffer =
        rows.arrays && rows.arrays->data && rows.arrays->data->count != rows.arrays->items();

    Diagnosis diagnosis = difference.any() ? diagnose(evidence(), progress) : Diagnosis{};
    if (difference.any() && diagnosis.findings.empty()) {
        diagnosis = {
            .findings = {expected.type == ElementType::Int64 ? beyondFloat64() : roundingBeyond(precision)}};
    }
    if (side.known == Known::Values && (diagnosis.trace || !difference.any())) {
        side.known = Known::Ledger;
        side.ledger.binned +=
            diagnosis.trace ? diagnosis.trace->total().admitted - diagnosis.trace->total().lost : 0;
    }
    return {.reference = std::move(reference),
            .observed = std::move(side),
            .difference = std::move(difference),
            .tolerated = tolerated.bins != 0 ? std::optional(tolerated) : std::nullopt,
            .diagnosis = std::move(diagnosis)};
}

} // namespace segscope::audit
