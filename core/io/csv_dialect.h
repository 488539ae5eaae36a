#pragma once

#include "core/io/csv_row.h"
#include "core/io/table.h"

namespace segscope::io {

/// Titles, the header and the first row must lie within this many bytes.
inline constexpr std::size_t maxCsvHeadBytes = std::size_t{5} << 20U;

/// How a text table is written, judged from its first rows.
struct CsvDialect {
    CsvSyntax syntax;
    std::vector<ColumnInfo> columns;
    std::size_t titleLines = 0;
    std::size_t dataOffset = 0; ///< the byte at which the rows start
    std::size_t dataLine = 1;
    bool fewRows = false;                   ///< a few rows and no names: each row may be a coordinate
    std::optional<DecimalMark> markShown{}; ///< the mark seen in any column of the first rows
    std::vector<Remark> warnings{};
};

/// Throws InputError if `text` is not a table, or can be read in more than one way.
[[nodiscard]] CsvDialect detectDialect(std::string_view text, const ReadOptions& options, Purpose purpose);

} // namespace segscope::io
