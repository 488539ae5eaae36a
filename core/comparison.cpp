#include "core/comparison.h"

#include <cstdlib>
#include <stdexcept>

namespace segscope {

Difference compare(const Histogram& reference, const Histogram& observed) {
    const Shape shape = reference.grid.shape();
    if (shape != observed.grid.shape()) {
        throw std::invalid_argument("compared grids differ in shape");
    }
    Difference difference;
    difference.ledgersDiffer = reference.ledger != observed.ledger;

    const auto expected = reference.grid.counts();
    const auto actual = observed.grid.counts();
    std::int64_t largest = 0;
    for (std::uint32_t id = 0; id < shape.bins(); ++id) {
        const std::int64_t excess = actual[id] - expected[id];
        if (excess == 0) {
            continue;
        }
        ++difference.bins;
        (excess < 0 ? difference.missing : difference.surplus) += std::abs(excess);
        if (std::abs(excess) > largest) {
            largest = std::abs(excess);
            difference.worst = {.x = id / shape.ny(),
                                .y = id % shape.ny(),
                                .reference = expected[id],
                                .observed = actual[id]};
        }
    }
    return difference;
}

} // namespace segscope
