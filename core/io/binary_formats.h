#pragma once

#include <string_view>

/// Tells text from other files by their first bytes, which are unpacked.
namespace segscope::io {

/// How many of them it takes.
inline constexpr std::size_t formatHeadBytes = std::size_t{1} << 16U;

/// Of those that text has no use for.
[[nodiscard]] constexpr bool isControlByte(char c) {
    return (c >= '\0' && c < '\t') || (c > '\r' && c < '\x1a');
}

/// Whether they have more control characters than damaged text would.
[[nodiscard]] bool looksBinary(std::string_view head);

/// Throws InputError, with the format's name and a way on, for a well-known one that segscope does not read.
void refuseOtherFormats(std::string_view head);

} // namespace segscope::io
