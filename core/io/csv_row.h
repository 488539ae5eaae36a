#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace arrow::csv {
struct ParseOptions;
}

namespace segscope::io {

inline constexpr std::size_t maxCsvRowBytes = std::size_t{1} << 20U;

/// What splits a row into cells.
struct CsvSyntax {
    char separator = ',';
    bool quoted = true; ///< whether a cell may be in double quotes

    [[nodiscard]] arrow::csv::ParseOptions parseOptions() const;
};

struct CsvRow {
    std::vector<std::string> cells; ///< trimmed
    std::size_t offset = 0;         ///< of its first byte
    std::size_t end = 0;

    [[nodiscard]] bool blank() const;
    /// Whether it starts with a comment marker that is unlikely in a cell.
    [[nodiscard]] bool comment() const;
};

/// The first row at or after `offset`, if one ends within `maxCsvRowBytes`. This is slow, and serves a
/// file's first rows and the wording of errors.
[[nodiscard]] std::optional<CsvRow> rowAt(std::string_view text, std::size_t offset, CsvSyntax syntax);

/// Throws InputError for the row at or after `offset`, which `rowAt` could not give.
[[noreturn]] void refuseUnendedRow(std::string_view text, std::size_t offset);

/// Explains why no row ends within the remaining `bytes`.
[[nodiscard]] std::string whyUnended(std::size_t bytes);

/// The same lines, with one space between their words, and without comments; a line that is all comment
/// becomes '#'. It stops after `most` lines that have a word.
[[nodiscard]] std::string squeezeSpaces(std::string_view text, bool quoted,
                                        std::size_t most = std::string_view::npos);

/// Counts line endings: LF, CRLF or CR.
[[nodiscard]] std::size_t countLines(std::string_view text);

/// The 1-based line on which byte `offset` lies.
[[nodiscard]] std::size_t lineAt(std::string_view text, std::size_t offset);

} // namespace segscope::io
