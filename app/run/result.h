#pragma once

#include "app/run/compared.h"
#include "app/run/request.h"
#include "core/diagnosis/rows.h"
#include "core/histogram/moments.h"
#include "core/support/error.h"

namespace segscope {

/// What one engine found.
struct Side {
    Histogram histogram;
    std::optional<Moments> fit{};
    double seconds = 0;
};

/// An output that segscope's own engine did not make.
struct Foreign {
    std::string type;
    Dimensions shape;
    std::optional<audit::Tolerated> tolerated;
};

/// The answer to a request.
struct Result : Compared<Side> {
    explicit Result(Request asked) : request(std::move(asked)), stamps(request.stamps()) {}

    [[nodiscard]] Shape shape() const { return primary().histogram.grid.shape(); }
    /// Throws InputError where `rows` are no longer those that were binned. Whoever reads them checks before,
    /// and after.
    void checkUnchanged() const {
        if (request.stamps() != stamps || watched.anyChanged()) {
            throw InputError("the input has changed on disk since it was binned; run again first");
        }
    }
    /// Null where the bins are segments.
    [[nodiscard]] const PlaneBinning* plane() const {
        return binning ? std::get_if<PlaneBinning>(&*binning) : nullptr;
    }

    /// Whether it is a histogram with one axis.
    [[nodiscard]] bool xAlone() const { return file && !file->chosen.y; }
    [[nodiscard]] bool isTime(std::size_t axis) const { return file && file->isTime(axis); }

    Request request;
    std::vector<std::filesystem::file_time_type> stamps; ///< of its files, when it was made
    io::Watchlist watched;
    std::optional<Binning> binning; ///< none where the input is ids
    std::optional<io::PointFile> file;
    std::optional<Foreign> foreign;
    diagnosis::Rows rows; ///< the input, to look a bin's rows up in
};

} // namespace segscope
