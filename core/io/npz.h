#pragma once

#include "core/io/mapped_file.h"

#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace segscope::io {

/// The names of an archive's arrays. Throws InputError.
[[nodiscard]] std::vector<std::string> npzKeys(const MappedFile& archive);

/// The .npy file that an archive holds under `key`, or its only one; or only its first `most` bytes. Throws
/// InputError, listing the keys.
[[nodiscard]] MappedFile unpackNpz(const MappedFile& archive, const std::optional<std::string>& key,
                                   std::size_t most = std::numeric_limits<std::size_t>::max());

struct NpzEntry {
    std::string key;
    std::string npyFile;
};

/// An archive, not compressed, as numpy.savez writes it.
[[nodiscard]] std::string packNpz(std::span<const NpzEntry> entries);

} // namespace segscope::io
