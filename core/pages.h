#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace segscope {

/// Zeroed memory that costs nothing until it is touched, in huge pages where it is large. With 4 KiB pages,
/// faults and TLB misses take longer than the binning of a large grid. Throws std::bad_alloc.
[[nodiscard]] std::shared_ptr<std::byte> zeroedPages(std::size_t bytes);

/// An array in such memory.
template <class T>
    requires std::is_trivial_v<T>
class ZeroedArray {
public:
    explicit ZeroedArray(std::size_t size = 0) : pages_(zeroedPages(size * sizeof(T))), size_(size) {}
    ZeroedArray(ZeroedArray&&) noexcept = default;
    ZeroedArray& operator=(ZeroedArray&&) noexcept = default;
    ~ZeroedArray() = default;

    [[nodiscard]] T* data() const { return reinterpret_cast<T*>(pages_.get()); }
    [[nodiscard]] std::span<T> all() const { return {data(), size_}; }

private:
    std::shared_ptr<std::byte> pages_;
    std::size_t size_;
};

} // namespace segscope
