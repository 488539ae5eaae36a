#include "core/io/spool.h"

#include "core/platform/pages.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <unistd.h>

#include <cstring>
#include <format>

namespace segscope::io {
namespace {

/// Not /tmp, which is often memory.
std::string spoolFolder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

void checkSpooled(bool ok) {
    if (!ok) {
        const std::string cause = std::generic_category().message(errno);
        throw InputError(std::format("it is too large for memory, and a temporary file in {} failed: {}; set "
                                     "TMPDIR to a folder with room",
                                     printable(spoolFolder()), cause));
    }
}

} // namespace

void Spool::append(std::string_view bytes) {
    if (bytes.empty()) {
        return;
    }
    if (!file_ && size_ + bytes.size() > budget_) {
        spill();
    }
    if (file_) {
        checkSpooled(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    } else {
        if (size_ + bytes.size() > room_) {
            // Most spools stay small. The rest reserve the whole budget at once, since pages cost nothing
            // until they are used.
            constexpr std::size_t small = std::size_t{1} << 16U;
            room_ = size_ + bytes.size() <= small ? small : budget_;
            // Aligned as Arrow's buffers are. Some CPUs copy several times more slowly between unlike
            // alignments.
            constexpr std::align_val_t line{64};
            const std::shared_ptr<char> larger(static_cast<char*>(operator new(room_, line)),
                                               [](char* memory) { operator delete(memory, line); });
            preferHugePages(larger.get(), room_);
            std::copy_n(memory_.get(), size_, larger.get());
            memory_ = larger;
        }
        std::memcpy(memory_.get() + size_, bytes.data(), bytes.size());
    }
    size_ += bytes.size();
}

void Spool::spill() {
    std::string name = spoolFolder() + "/segscope-XXXXXX";
    const int descriptor = mkstemp(name.data());
    checkSpooled(descriptor >= 0 && unlink(name.c_str()) == 0);
    file_.reset(fdopen(descriptor, "w+"));
    checkSpooled(file_ && (size_ == 0 || std::fwrite(memory_.get(), 1, size_, file_.get()) == size_));
    memory_.reset();
}

void Spool::truncate(std::size_t size) {
    size_ = size;
    checkSpooled(!file_ || fseeko(file_.get(), static_cast<off_t>(size), SEEK_SET) == 0);
}

MappedFile Spool::contents() {
    if (!file_ || size_ == 0) {
        return {.bytes = {memory_.get(), size_}, .owner = memory_};
    }
    checkSpooled(std::fflush(file_.get()) == 0);
    return mapDescriptor(fileno(file_.get()), size_, MappedFile::Backing::TemporaryFile);
}

} // namespace segscope::io
