#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace segscope {

/// With 4 KiB pages, faults and TLB misses take longer than the binning of a large grid.

/// For memory that has not been touched yet. It does nothing for less than a few MiB.
void preferHugePages(void* start, std::size_t bytes);

/// Zeros whose pages are first touched by whoever fills them, which may be several threads. Throws
/// std::bad_alloc.
[[nodiscard]] std::shared_ptr<std::byte> untouchedZeros(std::size_t bytes);

/// Zeros.
template <class T>
[[nodiscard]] std::vector<T> largeVector(std::size_t size) {
    std::vector<T> items;
    items.reserve(size);
    preferHugePages(items.data(), size * sizeof(T));
    items.resize(size);
    return items;
}

} // namespace segscope
