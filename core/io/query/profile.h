#pragma once

#include "core/io/query/records.h"

#include <set>

namespace segscope::io {

enum class ColumnType : std::uint8_t { Empty, Integer, Number, Time, Truth, Text, Other };

/// What one reading of every row tells of a column.
struct ColumnProfile {
    static constexpr std::size_t mostWords = 1000;
    static constexpr std::size_t mostExamples = 5;

    std::size_t position = 0;
    ColumnInfo column;
    ColumnType type = ColumnType::Empty;
    std::int64_t missing = 0;
    std::int64_t unreadable = 0;   ///< cells of text in a column of numbers or times
    Interval range = emptyExtent;  ///< of the finite values
    bool exact = true;             ///< every cell of a text file is no more than its value, as 007 is not
    std::set<std::string> words{}; ///< the distinct texts, up to one more than `mostWords`
    std::vector<std::string> examples{}; ///< the first cells

    /// Takes in more of its cells.
    void add(const Cells& cells, std::optional<DecimalMark> mark);
    [[nodiscard]] std::string_view typeName() const;
    /// "0.2 to 5.01", or for text "5 values, Fair to Very Good".
    [[nodiscard]] std::string describeRange() const;
};

struct TableProfile {
    std::int64_t rows = 0;
    std::vector<ColumnProfile> columns;

    void add(const Records& records);
};

/// Throws InputError, naming the file.
[[nodiscard]] TableProfile profileOf(Origin origin, std::span<const std::optional<MarkUsed>> marks,
                                     const Progress& progress);

} // namespace segscope::io
