#pragma once

#include "core/io/spool.h"
#include "core/io/table.h"

namespace segscope::io {

/// Where the rows of a data set came from, and those that could not be read. It may be as long as the files,
/// so it is spooled.
struct LogEntry {
    std::size_t file = 0;
    Remark remark; ///< its row counts through all the files; its line is 0 in a file that has none
};

void appendEntry(Spool& log, const LogEntry& entry);

/// Takes the first entry off what is left of a log. The remark has no cause.
[[nodiscard]] std::optional<LogEntry> takeEntry(std::string_view& log);

} // namespace segscope::io
