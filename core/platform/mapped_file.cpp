#include "core/platform/mapped_file.h"

#include "core/support/error.h"

#include <sys/mman.h>

namespace segscope {

void refuseUnreadable(std::error_code error) {
    throw InputError("cannot read it: " + error.message());
}

void MappedFile::release() const {
    constexpr std::size_t page = 4096;
    if (backing != Backing::Memory) {
        const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
        madvise(const_cast<char*>(bytes.data() - lead), lead + bytes.size(), MADV_DONTNEED);
    }
}

Progress releasing(std::vector<MappedFile> files, Progress progress) {
    return [files = std::move(files), progress = std::move(progress),
            last = std::uint64_t{0}](std::uint64_t done, std::uint64_t total) mutable {
        if (done == 0 || done - last >= 1U << 20U) {
            last = done;
            std::ranges::for_each(files, &MappedFile::release);
        }
        progress(done, total);
    };
}

MappedFile mapDescriptor(int descriptor, std::size_t size, MappedFile::Backing backing) {
    void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (start == MAP_FAILED) {
        refuseUnreadable();
    }
    return {.bytes = {static_cast<const char*>(start), size},
            .owner = std::shared_ptr<void>(start, [size](void* pages) { munmap(pages, size); }),
            .backing = backing};
}

} // namespace segscope
