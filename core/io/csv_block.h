#pragma once

#include "core/io/csv_dialect.h"
#include "core/io/table.h"

namespace segscope::io {

/// What to take from a text table.
struct CsvJob {
    const CsvDialect& dialect;
    std::span<const std::size_t> positions;
    DecimalMark mark;
    bool markIsGuessed; ///< a cell with the other mark is then an error, since either may be the typo
    bool watchMark;     ///< it is only the customary one, which the cells may yet overrule
    bool watchQuotes;   ///< the user has not said whether the file has them
    bool watchWhole;    ///< someone wants to know whether all are integers
};

/// Some whole rows of a text table, read. Its rows and lines count from 0 at its start.
struct CsvBlock {
    std::vector<std::vector<double>> columns;
    std::vector<Remark> remarks;
    std::size_t lines = 0;
    TextSummary summary{.whole = true};

    /// Its last line, if that is labelled as a total.
    std::optional<std::size_t> endsWithTotals;
    /// By the first cell that only one mark can read.
    std::optional<DecimalMark> provenMark;
    /// The first cell, such as "1,234", that both can read, and in which the customary mark would not be the
    /// decimal one, or which is a price.
    std::optional<Remark> doubt;
    /// Likewise, where it would be.
    std::optional<Remark> assumption;
    /// Why the rest of the file cannot be read.
    std::optional<Remark> fatal;
};

/// `text` is empty, or ends with a newline.
[[nodiscard]] CsvBlock readBlock(std::string_view text, const CsvJob& job);

} // namespace segscope::io
