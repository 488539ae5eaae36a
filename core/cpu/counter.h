#pragma once

#include "core/cpu/per_thread.h"
#include "core/data/array.h"
#include "core/sum/exact_sum.h"

#include <span>
#include <vector>

namespace segscope::cpu {

/// The quick way to count ids that carry no weight. Each thread counts in bytes of its own, which stay in
/// cache for grids eight times larger than 64-bit cells would. A byte that wraps carries into a second, and
/// that into the total.
class Counter {
public:
    explicit Counter(std::size_t cells)
        : totals_(ElementType::Int64, {cells}), size_(cells), cells_(2 * cells) {}

    void add(std::span<const std::uint32_t> ids);

    /// The counts so far of the cells from `first` on. No thread may be adding.
    void read(std::size_t first, std::span<Limb> counts) const;

private:
    ArrayBuilder totals_; ///< most of its pages are never written to
    std::size_t size_;
    PerThread<std::uint8_t> cells_; ///< the low bytes of all the cells, and then the high ones
};

} // namespace segscope::cpu
