#pragma once

#include "app/run/request.h"
#include "core/io/query/point_file.h"
#include "core/parts/part.h"

namespace segscope {

/// A result, with what only the application knows of it: the request, its files and the device.
struct RunResult : Result {
    explicit RunResult(Request asked) : request(std::move(asked)), stamps(request.stamps()) {}

    [[nodiscard]] Shape shape() const {
        return picture ? *picture : throw InputError("this result cannot be drawn as a heatmap");
    }
    [[nodiscard]] bool isTime(std::size_t axis) const { return labels[axis].time; }

    /// Of this one and its `versus`, the first on which the engines differ; otherwise this one.
    [[nodiscard]] const RunResult& worst() const {
        return versus && verdict() != Verdict::Mismatch && versus->verdict() == Verdict::Mismatch ? *versus
                                                                                                  : *this;
    }
    /// A point's row among those that could be read, filtered or not.
    [[nodiscard]] std::uint64_t rowOf(std::uint64_t point) const {
        return file ? file->kept.rowOf(point) : point;
    }

    /// Throws InputError where the problem's rows are no longer those that were binned. Whoever reads them
    /// checks before, and after.
    void checkUnchanged() const {
        if (binnedInBatches) {
            throw std::logic_error("the points were binned as they were read, and are gone");
        }
        if (request.stamps() != stamps || watched.anyChanged()) {
            throw InputError("the input has changed on disk since it was binned; run again first");
        }
    }

    Request request;
    std::vector<std::filesystem::file_time_type> stamps; ///< of its files, when it was made
    io::Watchlist watched;
    std::optional<io::PointFile> file;
    bool binnedInBatches = false; ///< the problem and the file then have only the last batch's points
    ColumnLabels labels;
    std::optional<Shape> picture;     ///< the rows and columns in which its bins are drawn
    std::vector<std::string> remarks; ///< sentences on rows that were dropped or may be misread
    std::optional<gpu::DeviceInfo> device;
    std::optional<gpu::Variant> variant;     ///< of segscope's own kernel
    std::shared_ptr<const RunResult> versus; ///< the second data set, on the same grid
};

} // namespace segscope
