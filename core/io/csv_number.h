#pragma once

#include "core/io/read_options.h"
#include "core/support/error.h"

namespace segscope::io {

/// The number in a cell: NaN if the cell is empty or says NA, and nothing if it is text. The other decimal
/// mark, a space or an apostrophe is allowed only between groups of three digits. A currency sign is ignored.
[[nodiscard]] std::optional<double> parseCell(std::string_view cell, DecimalMark mark);

/// As `parseCell`, for a column of dates.
[[nodiscard]] std::optional<double> parseTimeCell(std::string_view cell);

/// Likewise, for a column of "true" and "false", in any letter case, which are 1 and 0.
[[nodiscard]] std::optional<double> parseTruthCell(std::string_view cell);

/// Whichever of the three suits the column.
[[nodiscard]] inline std::optional<double> parseCellOf(const ColumnInfo& column, std::string_view cell,
                                                       DecimalMark mark) {
    if (column.content == Content::Truths) {
        return parseTruthCell(cell);
    }
    return column.kind == ColumnKind::Time ? parseTimeCell(cell) : parseCell(cell, mark);
}

/// Whether the cell is empty, or says NA or the like.
[[nodiscard]] bool isMissingCell(std::string_view cell);

/// As in 01/02/2024 or 1.2.24, perhaps with a time.
[[nodiscard]] bool isYearLastDate(std::string_view cell);

/// The one decimal mark that can read the cell. Nothing if both can, or neither.
[[nodiscard]] std::optional<DecimalMark> onlyMarkThatReads(std::string_view cell);

/// Whether a number is written as an integer.
[[nodiscard]] bool isWholeText(std::string_view number);

/// Whether a number has a currency sign.
[[nodiscard]] bool isPrice(std::string_view number);

inline constexpr std::string_view askForMark =
    "say which with " PARAMETER("decimal point") " or " PARAMETER("decimal comma");
inline constexpr std::string_view notUtf8Advice =
    "is not UTF-8; if Excel saved the file, add " PARAMETER("encoding windows-1252");

inline constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

/// The size of the byte-order mark that the text starts with, or 0.
[[nodiscard]] constexpr std::size_t byteOrderMarkSize(std::string_view text) {
    return text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

[[nodiscard]] constexpr DecimalMark otherThan(DecimalMark mark) {
    return mark == DecimalMark::Point ? DecimalMark::Comma : DecimalMark::Point;
}

} // namespace segscope::io
