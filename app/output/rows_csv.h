#pragma once

#include "app/run/inspection.h"

namespace segscope {

/// A CSV file with a line for each input row that was lost, moved, repeated or let in. As `writeOutput`
/// otherwise.
void writeWrongedRows(const RunResult& result, const std::filesystem::path& path,
                      const Progress& progress = ignoreProgress);

/// Likewise, for each row of a file of points that is in no bin.
void writeSkippedRows(const RunResult& result, const std::filesystem::path& path,
                      const Progress& progress = ignoreProgress);

} // namespace segscope
