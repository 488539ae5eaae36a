#pragma once

#include "app/run/batch_binner.h"
#include "app/run/request.h"
#include "core/analysis/subject.h"
#include "core/io/query/point_file.h"

namespace segscope {

/// A request's input, in memory or mapped.
struct Loaded {
    Problem problem;
    std::optional<ObservedArray> observed{};
    std::optional<Shape> picture{}; ///< none for an operator's result that has no rows and columns
    std::optional<io::PointFile> file{};
    std::optional<io::PointFile> versus{}; ///< for the same binning
    /// What was binned as it was read. The problem and the file then have only the remaining points.
    std::optional<BatchBinner> earlier{};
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
    /// A data set, for as long as its files do not change.
    struct OpenFiles {
        std::vector<io::ArrayName> names;
        std::vector<std::filesystem::file_time_type> modified;
        io::DataSet data;
    };
    /// The points of the last request.
    struct OpenPoints {
        FileSpec spec;
        io::PointFile first;
        std::optional<io::PointFile> second;
    };

    [[nodiscard]] Loaded loadPoints(const Request& request, const StageProgress& progress);
    [[nodiscard]] Loaded loadSegments(const Request& request, const ArraysSpec& spec);
    [[nodiscard]] Loaded loadOperator(const Request& request, const ArraysSpec& spec);
    [[nodiscard]] const OpenPoints& read(FileSpec spec, const GridSpec& grid, const StageProgress& progress,
                                         io::PointStream* stream);
    /// Starts `files` afresh where they are others, or have changed.
    void refresh(std::optional<OpenFiles>& files, const FileSpec& spec);
    /// With its edges read, and with what the file's points tell.
    [[nodiscard]] AxesSpec completed(const Request& request, const std::optional<io::PointFile>& file);

    std::size_t budget_;
    io::FileOpener files_;
    std::optional<OpenFiles> first_;
    std::optional<OpenFiles> second_;
    io::Watchlist watched_; ///< of both
    std::optional<OpenPoints> points_;
};

} // namespace segscope
