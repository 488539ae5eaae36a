#pragma once

#include "app/run/result.h"

namespace segscope {

[[nodiscard]] bool isPartFile(const std::filesystem::path& path);

/// Completes the result of a request for a merge. It reads one part at a time. Throws InputError, naming the
/// file.
void mergeFiles(RunResult& result, const PartsSpec& spec, const Progress& progress);

} // namespace segscope
