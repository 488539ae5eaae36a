#include "core/pages.h"

#include <sys/mman.h>

#include <new>
#include <vector>

namespace segscope {

std::shared_ptr<std::byte> zeroedPages(std::size_t bytes) {
    constexpr std::size_t hugePage = std::size_t{1} << 21U;
    if (bytes < hugePage / 8) {
        const auto small = std::make_shared<std::vector<std::byte>>(bytes);
        return {small, small->data()};
    }
    const std::size_t length = (bytes + hugePage - 1) / hugePage * hugePage;
    void* start =
        mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        throw std::bad_alloc();
    }
    madvise(start, length, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(start), [length](std::byte* pages) { munmap(pages, length); }};
}

} // namespace segscope
