#pragma once

#include "core/io/mapped_file.h"
#include "core/io/point_file.h"

namespace segscope::io {

/// The chosen columns of an N × k array. Little-endian float32 and float64 are used in place.
[[nodiscard]] PointFile readNpyPoints(const MappedFile& file, const ReadOptions& options,
                                      const Progress& progress);

} // namespace segscope::io
