#pragma once

#include "core/io/query/evaluation.h"

namespace segscope::io {

/// What a data set's x, y or weight is.
struct Quantity {
    std::string label;                     ///< its column's, or the expression
    std::string choice;                    ///< the text that asks for it again
    std::optional<std::size_t> position{}; ///< of its column, unless it is an expression
    ValueKind kind = ValueKind::Number;
    PointColumn column{};
    Categories categories{}; ///< their names, where the axis has them
    double grain = 0;        ///< as in `AxisSpec`

    [[nodiscard]] bool isTime() const { return kind == ValueKind::Time && !categories; }
};

/// The points that a query makes of a data set.
struct PointFile : FileLayout {
    Origin origin;
    std::array<std::optional<Quantity>, 3> quantities; ///< in the order of a `ColumnChoice`
    KeptRows kept;
    std::uint64_t rows = 0; ///< that could be read, before the filter
    Source points;
    std::vector<MappedFile> storage;        ///< of the points
    std::vector<std::size_t> inExpressions; ///< the columns of numbers that are more than binned as they are

    [[nodiscard]] bool isTime(std::size_t role) const {
        const std::optional<Quantity>& quantity = quantities[role];
        return quantity && quantity->isTime();
    }
    /// The choices that ask for the same quantities, whatever the defaults.
    [[nodiscard]] ColumnChoice choices() const;

    /// Wraps `progress` so that, as the points are read, it also releases the pages of columns that were too
    /// large for memory.
    [[nodiscard]] Progress releasing(Progress progress) const;
};

/// The bytes that a data set's columns may take in memory. Past that they stream from temporary files.
inline constexpr std::size_t defaultBudget = std::size_t{192} << 20U;

/// Takes a data set's points a batch at a time, where no one needs them afterwards.
class PointStream {
public:
    virtual ~PointStream() = default;

    /// The rows that are to make a batch of such points, or 0 if it cannot take them.
    [[nodiscard]] virtual std::size_t begin(std::size_t axes, bool weighted) = 0;
    /// They are valid only during the call.
    virtual void take(const Source& points) = 0;
    /// The batches so far were misread, and no more will come.
    virtual void forget() = 0;
};

/// Some files, whose rows follow one another. It keeps the columns that it has read, for the next query.
class DataSet {
public:
    DataSet(std::vector<ArrayName> files, std::size_t budget) : files_(std::move(files)), budget_(budget) {}

    /// With a stream, the points are only those that it did not take. Throws InputError, naming the file.
    [[nodiscard]] PointFile points(FileOpener& opener, const ReadOptions& options,
                                   const StageProgress& progress, PointStream* stream = nullptr);

private:
    /// Has `frame_` hold these columns, and the very rows that a reading of them alone would give.
    const Frame& frameWith(const Needs& needs, Origin& origin, std::shared_ptr<Table> first,
                           const Progress& progress);

    std::vector<ArrayName> files_;
    std::size_t budget_;
    ReadOptions readWith_;
    std::optional<Frame> frame_;
};

/// For one query.
[[nodiscard]] PointFile readPoints(FileOpener& opener, std::span<const ArrayName> files,
                                   const ReadOptions& options, std::size_t budget = defaultBudget,
                                   const Progress& progress = ignoreProgress);

/// Gives both the categories that either has, so that they can share a grid. Throws InputError unless their
/// axes are alike in kind.
void shareCategories(PointFile& a, PointFile& b, std::size_t budget);

} // namespace segscope::io
