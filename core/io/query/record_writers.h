#pragma once

#include "core/io/query/records.h"

namespace segscope::io {

/// Takes a file's bytes in order. It must not throw.
using ByteSink = std::function<void(std::string_view)>;

/// In quotes, and after an apostrophe where a spreadsheet would take it for a formula.
[[nodiscard]] std::string csvText(std::string_view text);

/// These write every column of the picked rows. They throw InputError.
void writeRecordsAsCsv(const PointFile& file, const PointPicker& picker, const ByteSink& sink,
                       const Progress& progress);
/// Columns keep their types. Those of a text file take the narrowest that loses nothing, which needs a
/// reading of its own.
void writeRecordsAsParquet(const PointFile& file, const PointPicker& picker, const ByteSink& sink,
                           const Progress& progress);

} // namespace segscope::io
