#pragma once

#include "app/run/request.h"
#include "core/analysis/subject.h"
#include "core/io/point_file.h"

namespace segscope {

/// A request's input, in memory or mapped.
struct Loaded {
    Problem problem;
    std::optional<ObservedArray> observed{};
    std::optional<Shape> picture{}; ///< none for an operator's result that has no rows and columns
    std::optional<io::PointFile> file{};
    /// To be called as the rows are read. It lets go of pages that would otherwise fill the memory.
    Progress release = ignoreProgress;
};

/// Reads all of a request's files, before anything is computed. It keeps the last file of points, and reads
/// it again only if it has changed.
class Loader {
public:
    /// Columns that need more than `budget` bytes go to temporary files.
    explicit Loader(std::size_t budget) : budget_(budget) {}

    /// For any request but a merge. Throws InputError, naming the file.
    [[nodiscard]] Loaded load(const Request& request, const StageProgress& progress = {});

    /// The files of the last load. They are mapped, so whoever reads the problem must check them afterwards.
    [[nodiscard]] const io::Watchlist& watched() const { return files_.opened; }

private:
    struct OpenFile {
        FileSpec spec;
        std::vector<std::filesystem::file_time_type> modified;
        io::PointFile contents;
        io::Watchlist watched;
    };

    [[nodiscard]] Loaded loadPoints(const Request& request, const StageProgress& progress);
    [[nodiscard]] Loaded loadSegments(const Request& request, const ArraysSpec& spec);
    [[nodiscard]] Loaded loadOperator(const Request& request, const ArraysSpec& spec);
    [[nodiscard]] const io::PointFile& read(const FileSpec& spec, const Progress& progress);

    std::size_t budget_;
    io::FileOpener files_;
    std::optional<OpenFile> file_;
};

} // namespace segscope
