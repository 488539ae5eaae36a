#pragma once

#include "core/io/stored_array.h"

namespace segscope::io {

/// What a file of bare numbers holds: "float32" is a vector, "float32x3" has rows of three, and "2xfloat32"
/// is two long rows.
struct RawLayout {
    NumberType type;
    std::optional<std::uint64_t> rows{};
    std::optional<std::uint64_t> columns{};
};

[[nodiscard]] std::optional<RawLayout> parseRawLayout(std::string_view text);

/// Throws InputError where the file's size does not fit.
[[nodiscard]] StoredArray rawArray(const MappedFile& file, const RawLayout& layout);

} // namespace segscope::io
