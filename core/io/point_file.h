#pragma once

#include "core/data/source.h"
#include "core/io/file_opener.h"
#include "core/io/formats.h"
#include "core/io/row_log.h"

namespace segscope::io {

/// The rows that have one flaw.
struct Unreadable {
    static constexpr std::size_t listed = 5;

    std::int64_t rows = 0;
    std::vector<LogEntry> first{};
};

/// How a data set was understood.
struct FileLayout {
    std::vector<ColumnInfo> columns; ///< of the first file
    ChosenColumns chosen{};
    TextSummary text{};
    std::array<Unreadable, flawCount> unreadable{};
    std::vector<LogEntry> warnings{}; ///< of the first file that has any
    MappedFile log{};                 ///< of `LogEntry`s

    [[nodiscard]] bool isTime(std::size_t role) const {
        const std::optional<std::size_t> position = chosen[role];
        return position && columns[*position].kind == ColumnKind::Time;
    }
    [[nodiscard]] const Unreadable& operator[](Flaw flaw) const {
        return unreadable[static_cast<std::size_t>(flaw)];
    }
};

struct PointFile : FileLayout {
    Source points;
    std::vector<MappedFile> storage; ///< of the points

    /// Wraps `progress` so that, as the points are read, it also releases the pages of columns that were too
    /// large for memory.
    [[nodiscard]] Progress releasing(Progress progress) const;
};

/// The bytes that a data set's columns may take in memory. Past that they stream from temporary files.
inline constexpr std::size_t defaultBudget = std::size_t{192} << 20U;

/// The chosen columns of some files, one after another. Throws InputError, naming the file.
[[nodiscard]] PointFile readPoints(FileOpener& opener, std::span<const ArrayName> files,
                                   const ReadOptions& options, std::size_t budget = defaultBudget,
                                   const Progress& progress = ignoreProgress);

} // namespace segscope::io
