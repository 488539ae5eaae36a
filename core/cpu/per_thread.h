#pragma once

#include "core/cpu/blocks.h"
#include "core/platform/pages.h"

#include <vector>

namespace segscope::cpu {

/// Zeroed cells for each thread of a `forEachBlock`, made on first use. They belong to the thread's place in
/// the arena, since TBB's threads come and go, and cells for each of those would have no bound.
template <class T>
class PerThread {
public:
    explicit PerThread(std::size_t size) : size_(size), places_(maxThreads) {}

    [[nodiscard]] T* local() {
        std::vector<T>& cells = places_.at(placeOfThread());
        if (cells.empty()) {
            cells = largeVector<T>(size_);
        }
        return cells.data();
    }

    /// Calls `use(cells)` for those that were used.
    void forEach(const auto& use) const {
        for (const std::vector<T>& cells : places_) {
            if (!cells.empty()) {
                use(cells.data());
            }
        }
    }

private:
    std::size_t size_;
    std::vector<std::vector<T>> places_;
};

} // namespace segscope::cpu
