#pragma once

#include "core/io/csv_dialect.h"
#include "core/io/table.h"

namespace segscope::io {

/// What to take from a text table.
struct CsvJob {
    const CsvDialect& dialect;
    Wanted wanted;
    DecimalMark mark;
    bool markIsGuessed; ///< a cell with the other mark is then an error, since either may be the typo
    bool watchMark;     ///< `mark` is only the separator's usual one, and a cell may yet overrule it
    bool watchQuotes;   ///< the user has not said whether the file uses quotes
    bool watchWhole;    ///< the caller needs to know whether all the numbers are integers
};

/// A parsed block of whole rows of a text table. Rows and lines count from 0 at the block's start.
struct CsvBlock {
    std::size_t rows = 0;
    std::vector<std::vector<double>> columns;
    std::vector<Cells> cells;
    std::vector<Remark> remarks;
    std::size_t lines = 0;
    TextSummary summary{.whole = true};

    /// Its last line, if that is labelled as a total.
    std::optional<std::size_t> endsWithTotals;
    /// The decimal mark, as proved by the first cell that only one mark can read.
    std::optional<DecimalMark> provenMark;
    /// The first ambiguous cell, such as "1,234", that the usual mark would read as grouped thousands, or
    /// that is a price.
    std::optional<Remark> doubt;
    /// The first ambiguous cell that the usual mark would read as a decimal fraction.
    std::optional<Remark> assumption;
    /// Why the rest of the file cannot be read.
    std::optional<Remark> fatal;
};

/// `text` is empty, or ends with a newline.
[[nodiscard]] CsvBlock readBlock(std::string_view text, const CsvJob& job);

} // namespace segscope::io
