#pragma once

#include "core/io/mapped_file.h"
#include "core/io/point_file.h"

namespace segscope::io {

struct PointFormat {
    std::string_view extension;
    PointFile (*read)(const MappedFile& file, const ReadOptions& options, const Progress& progress);
};

[[nodiscard]] std::span<const PointFormat> pointFormats();

/// Reads the chosen columns of a file, whose extension names its format. Throws InputError, naming the file.
[[nodiscard]] PointFile readPoints(const std::filesystem::path& path, const ReadOptions& options = {},
                                   const Progress& progress = ignoreProgress);

} // namespace segscope::io
