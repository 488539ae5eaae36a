#pragma once

#include "app/run/inspection.h"
#include "app/run/selection.h"

namespace segscope {

/// A CSV file with a line for each input row that was lost, moved, repeated or let in. As `writeOutput`
/// otherwise.
void writeWrongedRows(const RunResult& result, const std::filesystem::path& path,
                      const Progress& progress = ignoreProgress);

/// Likewise, for each row of a file of points that is in no bin.
void writeSkippedRows(const RunResult& result, const std::filesystem::path& path,
                      const Progress& progress = ignoreProgress);

/// Throws InputError unless the name is that of a CSV or a Parquet file.
void checkRowsName(const std::filesystem::path& path);
/// Likewise, as either: every column of the rows that were binned, and lie in the selection if there is one.
void writeBinnedRows(const RunResult& result, const std::optional<Selection>& selection,
                     const std::filesystem::path& path, const Progress& progress = ignoreProgress);

} // namespace segscope
