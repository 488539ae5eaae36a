#pragma once

#include "core/array.h"

#include <filesystem>
#include <optional>

namespace segscope::io {

/// `FILE.npy`, or `FILE.npz:key`. An archive of one array needs no key.
struct ArrayName {
    explicit ArrayName(std::string_view text);

    std::filesystem::path path;
    std::optional<std::string> key;
};

/// Any rank, order and byte order, of an `ElementType`. Throws InputError, naming the file.
[[nodiscard]] Array readArray(const ArrayName& name);

} // namespace segscope::io
