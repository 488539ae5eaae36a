#pragma once

#include "core/io/query/point_file.h"

namespace segscope::io {

/// Whole rows, with all their columns. They are read from the files again, and never kept. All of these throw
/// InputError, naming the file.

/// Sets a flag for each point from `first` on: 1 to pick it, and otherwise 0.
using PointPicker = std::function<void(std::uint64_t first, std::span<std::uint8_t> picked)>;

/// Some rows of one file.
struct Records {
    std::span<const ColumnInfo> columns;    ///< all of the first file
    std::span<const std::size_t> positions; ///< of those that the rows have

    std::vector<Cells> cells;        ///< for each of those; all nulls where this file lacks it
    std::optional<DecimalMark> mark; ///< where the cells are those of a text file
    std::int64_t rows = 0;
};

/// Takes rows, and tells whether it wants more.
using RecordUse = std::function<bool(const Records&)>;

/// The rows of the picked points, in order. `use` is called at least once, if only with no rows.
void forEachRecord(const PointFile& file, const PointPicker& picker, const Progress& progress,
                   const RecordUse& use);
/// Every row that has the right number of cells.
void forEachRecord(Origin origin, std::span<const std::optional<MarkUsed>> marks, const Progress& progress,
                   const RecordUse& use);

/// A cell as text.
struct CellText {
    std::string text;    ///< empty for a null
    bool number = false; ///< or a time, or a truth: it is no text of the user's
};

/// Numbers get a decimal point, whatever their file has.
[[nodiscard]] std::vector<CellText> textsOf(const Cells& cells, const ColumnInfo& column,
                                            std::optional<DecimalMark> mark);
/// NaN for a cell that has no number. Times are seconds since 1970.
[[nodiscard]] std::vector<double> numbersOf(const Cells& cells, const ColumnInfo& column,
                                            std::optional<DecimalMark> mark);

struct RecordOrder {
    std::size_t column = 0; ///< of the listing
    bool descending = false;
};

struct RecordListing {
    std::vector<std::string> headings;
    std::vector<std::vector<CellText>> lines;
};

/// The first `most` rows of all that are picked, in the order of the files or of a column. Missing values
/// come last.
[[nodiscard]] RecordListing listRecords(const PointFile& file, const PointPicker& picker,
                                        std::optional<RecordOrder> order, std::size_t most,
                                        const Progress& progress);

} // namespace segscope::io
