#include "core/analysis/comparison.h"

#include <cmath>
#include <limits>
#include <stdexcept>

namespace segscope {
namespace {

/// Counts the elements that differ, or that `differsOtherwise`, and finds the worst.
Difference compareElements(const Array& reference, const Array& observed, const auto& differsOtherwise) {
    if (reference.shape != observed.shape || reference.values.type != observed.values.type) {
        throw std::invalid_argument("compared results differ in shape or type");
    }
    const ElementType type = reference.values.type;
    Difference difference;
    std::size_t worst = 0;
    long double largest = -1;
    withElementType(type, [&]<ElementType Type> {
        for (std::size_t i = 0; i < reference.values.count; ++i) {
            const std::uint64_t expected = reference.values.at<Type>(i);
            const std::uint64_t actual = observed.values.at<Type>(i);
            const bool same =
                expected == actual || (formatOf(Type).isNan(expected) && formatOf(Type).isNan(actual));
            if (!differsOtherwise(i) && same) {
                continue;
            }
            ++difference.bins;
            if (const long double size = gapBetween(numberOf(actual, type), numberOf(expected, type));
                size > largest) {
                largest = size;
                worst = i;
            }
        }
    });
    if (difference.bins != 0) {
        difference.worst = {.place = placeOf(worst, reference.shape),
                            .type = type,
                            .reference = reference.values[worst],
                            .observed = observed.values[worst]};
    }
    return difference;
}

} // namespace

long double gapBetween(long double a, long double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) {
        return 0;
    }
    return std::isnan(a - b) ? std::numeric_limits<long double>::infinity() : std::abs(a - b);
}

Difference compare(const Histogram& reference, const Histogram& observed) {
    std::int64_t missing = 0;
    std::int64_t surplus = 0;
    Difference difference = compareElements(reference.shown(), observed.shown(), [&](std::size_t id) {
        const std::int64_t excess = observed.grid.counts()[id] - reference.grid.counts()[id];
        (excess < 0 ? missing : surplus) += std::abs(excess);
        return excess != 0;
    });
    difference.missing = missing;
    difference.surplus = surplus;
    difference.ledgersDiffer = reference.ledger != observed.ledger || reference.weights != observed.weights;
    return difference;
}

Difference compare(const ops::Outcome& reference, const ops::Outcome& observed) {
    Difference difference =
        compareElements(reference.result, observed.result, [](std::size_t /*i*/) { return false; });
    const std::int64_t excess = observed.ledger.binned - reference.ledger.binned;
    (excess < 0 ? difference.missing : difference.surplus) = std::abs(excess);
    difference.ledgersDiffer = reference.ledger != observed.ledger || reference.dropped != observed.dropped;
    return difference;
}

} // namespace segscope
