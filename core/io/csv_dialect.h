#pragma once

#include "core/io/point_file.h"

namespace segscope::io {

/// How a text table is written, judged from its first rows.
struct CsvDialect {
    char separator = ',';
    std::vector<ColumnInfo> columns;
    std::size_t titleLines = 0;
    std::size_t dataOffset = 0; ///< the byte at which the rows start
};

/// Throws InputError where `text` is no table.
[[nodiscard]] CsvDialect detectDialect(std::string_view text, const ReadOptions& options);

} // namespace segscope::io
