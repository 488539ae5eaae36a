#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace segscope::io {

/// A file's bytes, which stay valid while any copy of `owner` lives.
struct MappedFile {
    std::string_view bytes;
    std::shared_ptr<const void> owner;
};

/// Throws InputError, whose message leaves the file's name to the caller.
[[nodiscard]] MappedFile mapFile(const std::filesystem::path& path);

} // namespace segscope::io
