#include "core/platform/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace segscope {

void preferHugePages(void* start, std::size_t bytes) {
    constexpr std::size_t page = 4096;
    if (bytes >= std::size_t{1} << 22U && std::align(page, page, start, bytes) != nullptr) {
        madvise(start, bytes / page * page, MADV_HUGEPAGE);
    }
}

std::shared_ptr<std::byte> untouchedZeros(std::size_t bytes) {
    // NOLINTNEXTLINE(cppcoreguidelines-no-malloc): calloc knows that fresh pages need no clearing
    std::shared_ptr<std::byte> zeros(static_cast<std::byte*>(std::calloc(std::max<std::size_t>(bytes, 1), 1)),
                                     std::free);
    if (!zeros) {
        throw std::bad_alloc();
    }
    preferHugePages(zeros.get(), bytes);
    return zeros;
}

} // namespace segscope
