#pragma once

#include "core/io/read_options.h"
#include "core/support/error.h"

namespace segscope::io {

/// The number in a cell: NaN where it is empty or says NA, and nothing where it is text. The other mark, a
/// space or an apostrophe is allowed only between groups of three digits. A currency's sign is
/// passed over.
[[nodiscard]] std::optional<double> parseCell(std::string_view cell, DecimalMark mark);

/// Likewise, for a column of dates.
[[nodiscard]] std::optional<double> parseTimeCell(std::string_view cell);

/// Nothing where both marks can read the cell, or neither.
[[nodiscard]] std::optional<DecimalMark> onlyMarkThatReads(std::string_view cell);

/// Whether a number is written as an integer.
[[nodiscard]] bool isWholeText(std::string_view number);

/// Whether a number has a currency's sign.
[[nodiscard]] bool isPrice(std::string_view number);

inline constexpr std::string_view askForMark =
    "say which with " PARAMETER("decimal point") " or " PARAMETER("decimal comma");
inline constexpr std::string_view notUtf8Advice =
    "is not UTF-8; if Excel saved the file, add " PARAMETER("encoding windows-1252");

inline constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

/// The bytes of the one that a text starts with, or 0.
[[nodiscard]] constexpr std::size_t byteOrderMarkSize(std::string_view text) {
    return text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

[[nodiscard]] constexpr DecimalMark otherThan(DecimalMark mark) {
    return mark == DecimalMark::Point ? DecimalMark::Comma : DecimalMark::Point;
}

} // namespace segscope::io
