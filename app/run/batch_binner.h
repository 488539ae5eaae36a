#pragma once

#include "core/histogram/axes_spec.h"
#include "core/io/query/point_file.h"
#include "core/parts/part.h"

namespace segscope {

/// Bins a file's points on the CPU as they are read, and keeps only the exact cells. That needs a grid that
/// does not depend on the points.
class BatchBinner final : public io::PointStream {
public:
    /// `leastRows` make a batch.
    BatchBinner(AxesSpec axes, std::optional<Reduce> reduce, std::size_t leastRows)
        : axes_(std::move(axes)), reduce_(reduce), leastRows_(leastRows) {}

    [[nodiscard]] std::size_t begin(std::size_t axes, bool weighted) override;
    void take(const Source& points) override;
    void forget() override { total_.reset(); }

    /// Of the batches so far, if there were any.
    [[nodiscard]] const std::optional<Part>& total() const { return total_; }
    [[nodiscard]] double seconds() const { return seconds_; }

private:
    AxesSpec axes_;
    std::optional<Reduce> reduce_;
    std::size_t leastRows_;
    std::optional<Binning> binning_;
    std::optional<Part> total_;
    double seconds_ = 0;
};

} // namespace segscope
