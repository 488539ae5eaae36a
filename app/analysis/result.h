#pragma once

#include "app/analysis/compared.h"
#include "app/analysis/request.h"
#include "core/diagnosis/rows.h"
#include "core/moments.h"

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
    explicit Result(Request asked) : request(std::move(asked)) {}

    [[nodiscard]] Shape shape() const { return primary().histogram.grid.shape(); }
    /// Null where the bins are segments.
    [[nodiscard]] const PlaneBinning* plane() const {
        return binning ? std::get_if<PlaneBinning>(&*binning) : nullptr;
    }

    Request request;
    std::optional<Binning> binning; ///< none where the input is ids
    std::optional<io::FileLayout> file;
    std::optional<Foreign> foreign;
    diagnosis::Rows rows; ///< the input, to look a bin's rows up in
};

} // namespace segscope
