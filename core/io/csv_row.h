#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrow::csv {
class BlockParser;
}

namespace segscope::io {

inline constexpr std::size_t maxCsvRowBytes = std::size_t{1} << 20U;

/// Has Arrow split the whole rows among the `maxCsvRowBytes` from `offset`, and gives the offset after them.
/// Nothing where a row is refused, or none ends.
[[nodiscard]] std::optional<std::size_t> splitRows(arrow::csv::BlockParser& parser, std::string_view text,
                                                   std::size_t offset);

struct CsvRow {
    std::vector<std::string> cells; ///< trimmed
    std::size_t offset = 0;         ///< of its first byte
    std::size_t end = 0;

    [[nodiscard]] bool blank() const;
};

/// The first row at or after `offset`, if one ends within `maxCsvRowBytes`. This is slow, and serves a
/// file's first rows and the wording of errors.
[[nodiscard]] std::optional<CsvRow> rowAt(std::string_view text, std::size_t offset, char separator);

/// Throws InputError for the row at or after `offset`, which `rowAt` could not give.
[[noreturn]] void refuseUnendedRow(std::string_view text, std::size_t offset);

/// The 1-based line on which byte `offset` lies.
[[nodiscard]] std::size_t lineAt(std::string_view text, std::size_t offset);

} // namespace segscope::io
