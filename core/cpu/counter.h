#pragma once

#include "core/cpu/per_thread.h"
#include "core/histogram/histogram.h"

#include <span>
#include <vector>

namespace segscope::cpu {

/// The quick way to count ids that carry no weight. Each thread counts in bytes of its own, which stay in
/// cache for grids eight times larger than 64-bit cells would. A byte that wraps carries into a second, and
/// that into the grid.
class Counter {
public:
    explicit Counter(Shape shape);

    /// Ids are bins, or `skippedId`s.
    void add(std::span<const std::uint32_t> ids);

    /// The ledger's input is left for the caller, who knows it independently.
    [[nodiscard]] Histogram finish() &&;

private:
    [[nodiscard]] std::int64_t& totalOf(std::size_t id);

    Histogram histogram_;
    std::size_t size_;
    PerThread<std::uint8_t> cells_; ///< the low bytes of all the cells, and then the high ones
};

} // namespace segscope::cpu
