#include "core/io/mapped_file.h"

#include "core/error.h"

#include <sys/mman.h>

#include <cstdio>

namespace segscope::io {
namespace {

[[noreturn]] void refuseFile(std::error_code error = {errno, std::generic_category()}) {
    throw InputError("cannot read it: " + error.message());
}

} // namespace

void MappedFile::release() const {
    constexpr std::size_t page = 4096;
    if (backing != Backing::Memory) {
        const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
        madvise(const_cast<char*>(bytes.data() - lead), lead + bytes.size(), MADV_DONTNEED);
    }
}

MappedFile mapDescriptor(int descriptor, std::size_t size, MappedFile::Backing backing) {
    void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (start == MAP_FAILED) {
        refuseFile();
    }
    return {.bytes = {static_cast<const char*>(start), size},
            .owner = std::shared_ptr<void>(start, [size](void* pages) { munmap(pages, size); }),
            .backing = backing};
}

MappedFile mapFile(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        refuseFile(error);
    }
    if (size == 0) {
        throw InputError("the file is empty");
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file) {
        refuseFile();
    }
    return mapDescriptor(fileno(file.get()), size, MappedFile::Backing::File);
}

} // namespace segscope::io
