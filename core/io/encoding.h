#pragma once

#include "core/platform/mapped_file.h"
#include "core/support/progress.h"

#include <string>

namespace segscope::io {

/// Throws InputError unless it is the name of an encoding, such as "utf-16" or "windows-1252".
void checkEncoding(const std::string& name);

/// A file's text in UTF-8. Throws InputError with the line of any bytes that the encoding does not have.
[[nodiscard]] MappedFile decoded(const MappedFile& file, const std::string& encoding,
                                 const Progress& progress);

} // namespace segscope::io
