#include "core/platform/pages.h"

#include <sys/mman.h>

namespace segscope {

void preferHugePages(void* start, std::size_t bytes) {
    constexpr std::size_t page = 4096;
    if (bytes >= std::size_t{1} << 22U && std::align(page, page, start, bytes) != nullptr) {
        madvise(start, bytes / page * page, MADV_HUGEPAGE);
    }
}

} // namespace segscope
