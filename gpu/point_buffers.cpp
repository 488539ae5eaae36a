#include "gpu/point_buffers.h"

#include "core/normal_quantile.h"

namespace segscope::gpu {
namespace {

template <class T>
void uploadColumn(Frame& frame, const Buffer& buffer, Column<T> column, std::size_t rows) {
    if (column.stride == 1) {
        frame.upload(buffer, std::as_bytes(std::span(column.data, rows)));
        return;
    }
    std::vector<T> packed(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        packed[row] = column[row];
    }
    frame.upload(buffer, std::as_bytes(std::span(packed)));
}

} // namespace

PointBuffers::PointBuffers(Device& device, std::size_t bytesPerAxis)
    : device_(device), x_(device, bytesPerAxis), y_(device, bytesPerAxis) {}

void PointBuffers::fill(Frame& frame, const GeneratedChunk& samples) {
    if (!quantiles_) {
        quantiles_.emplace(device_, quantileTable().size_bytes());
        frame.upload(*quantiles_, std::as_bytes(quantileTable()));
    }
    const Correlation correlation = samples.gaussian.correlation();
    const GenerateParameters parameters{.seed = samples.gaussian.seed(),
                                        .firstCounter = samples.first / 2,
                                        .lead = static_cast<std::uint32_t>(samples.first % 2),
                                        .rows = static_cast<std::uint32_t>(samples.rows),
                                        .sharedFactor = correlation.shared,
                                        .ownFactor = correlation.own,
                                        .negative = correlation.negative ? 1U : 0U};
    frame.run(shaders::generate, (parameters.lead + samples.rows + 1) / 2, {&*quantiles_, &x_, &y_},
              bytesOf(parameters));
}

template <class T>
void PointBuffers::fill(Frame& frame, const StoredChunk<T>& points) {
    uploadColumn(frame, x_, points.x, points.rows);
    uploadColumn(frame, y_, points.y, points.rows);
}

template void PointBuffers::fill(Frame&, const StoredChunk<float>&);
template void PointBuffers::fill(Frame&, const StoredChunk<double>&);

} // namespace segscope::gpu
