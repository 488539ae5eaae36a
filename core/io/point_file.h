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

struct ReadOptions {
    ColumnChoice columns;
    std::optional<DecimalMark> decimalMark; ///< for text; by default, the one that the file uses

    bool operator==(const ReadOptions&) const = default;
};

/// How a file was understood.
struct FileLayout {
    std::vector<ColumnInfo> columns;
    std::array<std::size_t, 2> chosen{}; ///< the positions of x and y
    std::size_t titleLines = 0;          ///< lines of text above the table, which are not rows
};

struct PointFile {
    Source points;
    FileLayout layout;
};

} // namespace segscope::io
