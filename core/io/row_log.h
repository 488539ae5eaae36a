#pragma once

#include "core/io/spool.h"
#include "core/io/table.h"

namespace segscope::io {

/// An entry in the log of where a data set's rows came from, and which could not be read. The log may be as
/// long as the files, so it is spooled.
struct LogEntry {
    std::size_t file = 0;
    Remark remark; ///< `row` counts across all the files; `line` is 0 in a file without lines
};

void appendEntry(Spool& log, const LogEntry& entry);

/// Takes the first entry off what is left of a log. The remark has no cause.
[[nodiscard]] std::optional<LogEntry> takeEntry(std::string_view& log);

} // namespace segscope::io
