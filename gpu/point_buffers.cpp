#include "gpu/point_buffers.h"

#include "core/normal_quantile.h"
#include "gpu/elements.h"

namespace segscope::gpu {

PointBuffers::PointBuffers(Device& device, std::size_t bytesPerColumn, bool weighted)
    : device_(device),
      x_(device, bytesPerColumn),
      y_(device, bytesPerColumn),
      weights_(device, weighted ? bytesPerColumn : 0),
      weighted_(weighted) {}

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
                                        .negative = correlation.negative ? 1U : 0U,
                                        .components =
                                            static_cast<std::uint32_t>(samples.gaussian.placements().size())};
    frame.run(shaders::generate, (parameters.lead + samples.rows + 1) / 2,
              {&*quantiles_, &x_, &y_, &frame.stage(std::as_bytes(samples.gaussian.placements()))},
              bytesOf(parameters));
}

template <class T>
void PointBuffers::fill(Frame& frame, const StoredChunk<T>& points) {
    uploadValues(frame, x_, points.x.first(points.rows));
    uploadValues(frame, y_, points.y.first(points.rows));
    if (points.weight) {
        uploadValues(frame, weights_, points.weight->first(points.rows));
    }
}

template void PointBuffers::fill(Frame&, const StoredChunk<float>&);
template void PointBuffers::fill(Frame&, const StoredChunk<double>&);

} // namespace segscope::gpu
