#pragma once

#include "core/io/columns.h"
#include "core/source.h"

namespace segscope::io {

enum class DecimalMark : char { Point = '.', Comma = ',' };

struct DecimalMarkName {
    std::string_view name;
    DecimalMark mark;
};

inline constexpr std::array decimalMarkNames{DecimalMarkName{.name = "point", .mark = DecimalMark::Point},
                                             DecimalMarkName{.name = "comma", .mark = DecimalMark::Comma}};

inline constexpr std::size_t noHeader = 0;

/// What is not given is judged from the file.
struct ReadOptions {
    ColumnChoice columns{};
    std::optional<DecimalMark> decimalMark{};
    std::optional<std::size_t> headerLine{}; ///< from 1, or `noHeader`

    bool operator==(const ReadOptions&) const = default;
};

/// How a file was understood.
struct FileLayout {
    std::vector<ColumnInfo> columns;
    ChosenColumns chosen;
    std::size_t titleLines = 0; ///< lines of text above the table, which are not rows
    std::size_t blankRows = 0;  ///< rows of nothing but separators, which are not rows either
};

struct PointFile {
    Source points;
    FileLayout layout;
};

} // namespace segscope::io
