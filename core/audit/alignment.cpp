#include "core/audit/alignment.h"

#include "core/diagnosis/arithmetic.h"
#include "core/sum/value_statistics.h"
#include <ranges>

namespace segscope {
namespace {

/// Whether the numbers could be counts of rows, with no total near the limit of int64.
bool couldBeCounts(const Values& values) {
    return holdsIntegers(values) && allOf(values, [](double value) { return std::abs(value) < 0x1p36; });
}

/// `observed` has the reference's type. Its own bits are copied where they can be, since a double cannot hold
/// every int64.
void fillEmptyBins(Answer& reference, const Values& observed, double empty) {
    const Array& own = reference.shown();
    const std::span counts = reference.rowCounts();
    const std::uint64_t bits =
        elementOf(formatOf(observed.type).isFloat() ? empty : std::min(empty, std::nextafter(0x1p63, 0)),
                  observed.type);
    const auto bitsOf = [&](std::size_t bin) {
        if (counts[bin] != 0) {
            return own.values[bin];
        }
        return diagnosis::within(0, empty, numberOf(observed[bin], observed.type)) ? observed[bin] : bits;
    };
    const auto bins = std::views::iota(std::size_t{0}, counts.size());
    if (std::ranges::all_of(
            bins, [&](std::size_t bin) { return counts[bin] != 0 || own.values[bin] == bitsOf(bin); })) {
        return;
    }
    ArrayBuilder filled(observed.type, own.shape);
    for (const std::size_t bin : bins) {
        filled.set(bin, bitsOf(bin));
    }
    reference.values = std::move(filled).finish();
}

/// Adds the observed side's ledger of weights.
void weigh(Answer& side, const Answer& reference) {
    WeightLedger weights = reference.weights.value_or(WeightLedger{});
    const double referenceTotal = finiteTotal(reference.shown().values);
    const double observedTotal = finiteTotal(side.shown().values);
    weights.unaccounted = referenceTotal - observedTotal;
    // Rounded bins need not add up to the weight that was binned, and that much is no loss.
    weights.binned = weights.binned == referenceTotal ? observedTotal : weights.binned - weights.unaccounted;
    side.weights = weights;
}

} // namespace

Answer align(Answer& reference, const Values& observed, std::optional<double> empty) {
    const Dimensions dimensions = reference.shown().shape;
    Answer side{.ledger = reference.ledger};
    if (reference.reduce == Reduce::Count && empty.value_or(0) == 0 && couldBeCounts(observed)) {
        side.counts = arrayOf(numbersOf<std::int64_t>(observed), dimensions);
        side.ledger.binned = std::reduce(side.rowCounts().begin(), side.rowCounts().end());
        reference.weights.reset();
        return side;
    }

    const Values expected = reference.shown().values;
    const bool emptyIsInteger =
        empty.value_or(0) == std::trunc(empty.value_or(0)) && std::abs(empty.value_or(0)) <= 0x1p63;
    const bool integers = expected.type == ElementType::Int64 && emptyIsInteger && holdsIntegers(observed);
    const auto converted = [&](const Values& values) {
        return integers ? arrayOf(numbersOf<std::int64_t>(values), dimensions)
                        : arrayOf(numbersOf<double>(values), dimensions);
    };
    if (reference.reduce == Reduce::Count) {
        const Ledger& ledger = reference.ledger;
        WeightLedger ones{.input = static_cast<double>(ledger.input),
                          .binned = static_cast<double>(ledger.binned),
                          .outside = static_cast<double>(ledger.outside()),
                          .ignored = static_cast<double>(ledger.ignored)};
        std::ranges::copy(ledger.skipped, ones.skipped.begin());
        reference.weights = ones;
    }
    if (!reference.values || (expected.type == ElementType::Int64) != integers) {
        reference.values = converted(expected);
    }
    reference.reduce = side.reduce = std::max(reference.reduce, Reduce::Sum);
    side.values = converted(observed);
    side.binnedIsKnown = false;
    if (empty) {
        fillEmptyBins(reference, side.shown().values, *empty);
    }
    if (reference.reduce == Reduce::Sum) {
        weigh(side, reference);
    } else {
        reference.weights.reset();
    }
    return side;
}

} // namespace segscope
