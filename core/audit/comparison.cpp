#include "core/audit/comparison.h"

#include <cmath>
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
    double largest = -1;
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
            if (const double size = gapBetween(exactValueOf(actual, type), exactValueOf(expected, type));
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

Difference compare(const Answer& reference, const Answer& observed) {
    const std::span expected = reference.rowCounts();
    const std::span found = observed.rowCounts();
    std::int64_t missing = 0;
    std::int64_t surplus = 0;
    const auto rowsDiffer = [&](std::int64_t excess) {
        (excess < 0 ? missing : surplus) += std::abs(excess);
        return excess != 0;
    };
    Difference difference = compareElements(reference.shown(), observed.shown(), [&](std::size_t id) {
        return !found.empty() && rowsDiffer(found[id] - expected[id]);
    });
    if (found.empty()) {
        rowsDiffer(observed.ledger.binned - reference.ledger.binned);
    }
    difference.missing = missing;
    difference.surplus = surplus;
    difference.ledgersDiffer = reference.ledger != observed.ledger || reference.weights != observed.weights ||
                               reference.dropped != observed.dropped;
    return difference;
}

} // namespace segscope
