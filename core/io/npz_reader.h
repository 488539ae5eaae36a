#pragma once

#include "core/io/mapped_file.h"
#include "core/io/point_file.h"

namespace segscope::io {

/// Each array of the archive is a column. A lone one is read as a .npy file is.
[[nodiscard]] PointFile readNpzPoints(const MappedFile& file, const ReadOptions& options,
                                      const Progress& progress);

} // namespace segscope::io
