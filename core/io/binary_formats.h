#pragma once

#include <string_view>

/// Tells text from binary files by their first bytes, after decompression.
namespace segscope::io {

/// How many bytes are examined.
inline constexpr std::size_t formatHeadBytes = std::size_t{1} << 16U;

/// Whether it is a control character that text does not use.
[[nodiscard]] constexpr bool isControlByte(char c) {
    return (c >= '\0' && c < '\t') || (c > '\r' && c < '\x1a');
}

/// Whether `head` has more control characters than damaged text would.
[[nodiscard]] bool looksBinary(std::string_view head);

/// Throws InputError, with the format's name and advice, for a well-known format that segscope cannot read.
void refuseOtherFormats(std::string_view head);

} // namespace segscope::io
