#pragma once

#include "core/io/mapped_file.h"
#include "core/io/point_file.h"

namespace segscope::io {

/// The chosen columns of a text table, as float64. Missing cells are NaN, and blank rows are no rows.
[[nodiscard]] PointFile readCsv(const MappedFile& file, const ReadOptions& options, const Progress& progress);

} // namespace segscope::io
