#pragma once

#include "app/run/result.h"

namespace segscope {

/// A bug report in Markdown: the verdict, its cause, the first rows that went wrong, the version, the device
/// and `command`.
[[nodiscard]] std::string bugReportOf(const RunResult& result, std::string_view command,
                                      const Progress& progress = ignoreProgress);

} // namespace segscope
