#pragma once

#include "core/io/file_opener.h"
#include "core/io/formats.h"
#include "core/io/query/text_column.h"
#include "core/io/row_log.h"

#include <map>

namespace segscope::io {

/// The rows that have one flaw.
struct Unreadable {
    static constexpr std::size_t listed = 5;

    std::int64_t rows = 0;
    std::vector<LogEntry> first{};
};

/// How the files of a data set were understood.
struct FileLayout {
    std::vector<ColumnInfo> columns; ///< of the first file
    TextSummary text{};
    std::array<Unreadable, flawCount> unreadable{};
    std::vector<LogEntry> warnings{};             ///< of the first file that has any
    MappedFile log{};                             ///< of `LogEntry`s
    std::vector<std::optional<MarkUsed>> marks{}; ///< for each file
    std::vector<std::size_t> checked{}; ///< the columns that were read as numbers, which decide the bad cells

    [[nodiscard]] const Unreadable& operator[](Flaw flaw) const {
        return unreadable[static_cast<std::size_t>(flaw)];
    }
};

/// Columns by their positions in the first file, each listed once.
struct Needs {
    std::vector<std::size_t> numbers;
    std::vector<std::size_t> texts;

    void add(const Needs& more);
    [[nodiscard]] bool empty() const { return numbers.empty() && texts.empty(); }
};

/// Some columns of a data set, in memory or in temporary files.
struct Frame : FileLayout {
    std::uint64_t rows = 0;
    std::map<std::size_t, StoredArray> numbers{}; ///< vectors of float32 or float64
    std::map<std::size_t, TextColumn> texts{};

    [[nodiscard]] Values values(std::size_t position) const;
    /// The memory of these columns.
    [[nodiscard]] std::vector<MappedFile> storageOf(const Needs& needs) const;
};

/// The files of a data set, with all that it takes to read them again, on any thread.
struct Origin {
    FileOpener opener; ///< it has the contents of any pipes
    std::vector<ArrayName> files;
    ReadOptions options;

    /// Calls `use(index, table, progress)` for each file, and puts its name before any InputError. `first` is
    /// the first file's table, if that is open already.
    void forEachTable(const Progress& progress,
                      const std::function<void(std::size_t, Table&, const Progress&)>& use,
                      std::shared_ptr<Table> first = {});
    /// Throws InputError, naming the file.
    [[nodiscard]] std::shared_ptr<Table> open(std::size_t file, const Progress& progress);
};

/// An error, after the file's name and before the table's warnings, which may tell its cause.
[[nodiscard]] InputError errorInTable(const ArrayName& file, const Table& table, const InputError& error);

/// The column of a later file that has the name of one of the first's. Throws InputError.
[[nodiscard]] std::size_t sameColumn(std::span<const ColumnInfo> later, std::span<const ColumnInfo> first,
                                     std::size_t position);

/// Takes a data set's rows a batch at a time, so that they need not all be kept.
struct FrameStream {
    std::size_t rows = 0; ///< that make a batch; with 0 there are none
    std::function<void(const Frame&)> take{};

    /// Thrown where a file must be read again, with another decimal mark, and some of its rows have been
    /// taken.
    struct Misread : std::exception {};
};

/// The rows of all the files, one after another, but for those that `stream` took. Past `budget` bytes they
/// go to temporary files. Throws InputError, naming the file.
[[nodiscard]] Frame readFrame(Origin& origin, const std::shared_ptr<Table>& first, const Needs& needs,
                              std::size_t budget, const Progress& progress, const FrameStream& stream = {});

} // namespace segscope::io
