#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrow::csv {
class BlockParser;
}

namespace segscope::io {

inline constexpr std::size_t maxCsvRowBytes = std::size_t{1} << 20U;

/// Makes the parser that splits the bytes into cells.
using ParserFactory = std::function<std::unique_ptr<arrow::csv::BlockParser>()>;

struct SplitRows {
    std::shared_ptr<const arrow::csv::BlockParser> cells;
    std::size_t end = 0;
};

/// The whole rows among the `maxCsvRowBytes` from `offset`. Nothing where a row is refused, or none ends.
[[nodiscard]] std::optional<SplitRows> splitRows(const ParserFactory& makeParser, std::string_view text,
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
