#pragma once

#include "core/io/mapped_file.h"

#include <optional>

namespace segscope::io {

/// The .npy file that an archive holds under `key`, or its only one. Throws InputError, listing the keys.
[[nodiscard]] MappedFile unpackNpz(const MappedFile& archive, const std::optional<std::string>& key);

} // namespace segscope::io
