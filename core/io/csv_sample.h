#pragma once

#include "core/io/csv_row.h"

#include <cstdint>
#include <tuple>

namespace segscope::io {

inline constexpr std::size_t sampleRows = 200;

enum class CellKind : std::uint8_t { Missing, Number, Text };

/// A cell is a number if either decimal mark can read it.
[[nodiscard]] CellKind kindOf(std::string_view cell);

/// Whether it is text with a letter in it.
[[nodiscard]] bool isName(const std::string& cell);

/// Whether it is what people and spreadsheets put where a number is lacking, such as "ND" or "<0.5".
[[nodiscard]] bool isPlaceholder(std::string_view cell);

/// A file's first rows that are not blank, as one separator splits them.
struct CsvSample {
    /// The text must outlive the sample.
    CsvSample(std::string_view whole, CsvSyntax splitting);

    /// Highest for the separator that the file really uses: it splits the most rows to the same width, and if
    /// it ties with a comma that is a decimal mark, it leaves the most numbers intact.
    [[nodiscard]] auto merit() const { return std::tuple(axes(), fullRows, numbers); }

    /// How many of the two axes have a column of numbers or times.
    [[nodiscard]] std::size_t axes() const {
        return std::min<std::size_t>(numericColumns.size() + timeColumns.size(), 2);
    }

    /// How many of a full row's cells in numeric columns are of this kind.
    [[nodiscard]] std::size_t count(const CsvRow& row, CellKind kind) const;

    /// Whether the column is missing in every full row from `firstRow` on.
    [[nodiscard]] bool isEmpty(std::size_t column, std::size_t firstRow) const;

    /// The row as it is in the file, without its line ending.
    [[nodiscard]] std::string_view textOf(const CsvRow& row) const;
    [[nodiscard]] std::size_t lineOf(const CsvRow& row) const { return lineAt(text, row.offset); }

    std::string_view text;
    CsvSyntax syntax;
    std::vector<CsvRow> rows;
    std::optional<std::size_t> unendedRow; ///< where the sample met a row that has no end
    std::size_t width = 1;                 ///< the commonest number of cells
    std::size_t fullRows = 0;              ///< rows of that width
    std::vector<std::size_t> numericColumns;
    std::size_t numbers = 0; ///< in those columns
    std::vector<std::size_t> timeColumns;
    std::vector<std::size_t> mixedColumns; ///< columns with some numbers among more text
};

} // namespace segscope::io
