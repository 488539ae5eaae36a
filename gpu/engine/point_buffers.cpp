#include "gpu/engine/point_buffers.h"

#include "gpu/engine/elements.h"
#include "gpu/engine/tally.h"

namespace segscope::gpu {

PointBuffers::PointBuffers(Device& device, const Limits& limits, std::size_t bytesPerColumn, bool weighted)
    : device_(device),
      limits_(limits),
      x_(device, wholeQuads(bytesPerColumn)),
      y_(device, wholeQuads(bytesPerColumn)),
      weights_(device, wholeQuads(weighted ? bytesPerColumn : 1)) {}

void PointBuffers::fill(const GeneratedChunk& samples) {
    const StageTimer timer(device_, Stage::Generate);
    const Generator& generator = generator_ ? *generator_ : generator_.emplace(device_, samples.gaussian);
    const GenerateParameters parameters = Generator::parametersFor(samples);
    Tally tally(device_);
    Frame frame(device_, limits_);
    frame.run(shaders::generate, (parameters.lead + samples.rows + 1) / 2,
              {&tally.begin(frame), &generator.quantiles(), &generator.placements(), &x_, &y_},
              bytesOf(parameters));
    tally.end(frame);
    frame.submit();
    tally.expectSeen(samples.rows);
}

template <class T>
void PointBuffers::fill(const StoredChunk<T>& points) {
    const StageTimer timer(device_, Stage::Upload);
    Frame frame(device_, limits_);
    for (std::size_t axis = 0; axis < points.coordinates.size(); ++axis) {
        uploadValues(frame, axis == 0 ? x_ : y_, points.coordinates[axis], elementTypeOf<T>());
    }
    if (points.weights) {
        uploadValues(frame, weights_, *points.weights);
    }
    frame.submit();
}

template void PointBuffers::fill(const StoredChunk<float>&);
template void PointBuffers::fill(const StoredChunk<double>&);

} // namespace segscope::gpu
