#pragma once

#include "core/support/progress.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace segscope {

/// A file's bytes, which stay valid while any copy of `owner` lives.
struct MappedFile {
    enum class Backing : std::uint8_t { Memory, File, TemporaryFile };

    std::string_view bytes;
    std::shared_ptr<const void> owner;
    Backing backing = Backing::Memory;

    [[nodiscard]] MappedFile part(std::size_t offset, std::size_t size = std::string_view::npos) const {
        return {.bytes = bytes.substr(offset, size), .owner = owner, .backing = backing};
    }

    /// Lets go of the pages that have been read. They come back from the file when they are read again.
    void release() const;
};

/// Reports as `progress` does, and as a reading of the files moves on, lets go of their pages.
[[nodiscard]] Progress releasing(std::vector<MappedFile> files, Progress progress);

/// These throw InputError, and leave the file's name to the caller.

[[noreturn]] void refuseUnreadable(std::error_code error = {errno, std::generic_category()});

/// The first `size` bytes of an open file. For one that others can change, use a `Watchlist`.
[[nodiscard]] MappedFile mapDescriptor(int descriptor, std::size_t size, MappedFile::Backing backing);

} // namespace segscope
