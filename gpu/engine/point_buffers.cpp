#include "gpu/engine/point_buffers.h"

#include "gpu/engine/elements.h"
#include "gpu/engine/tally.h"

namespace segscope::gpu {
namespace {

/// Shaders load four float64 values at once.
std::size_t wholeQuads(std::size_t bytes) {
    return (bytes + 31) / 32 * 32;
}

} // namespace

PointBuffers::PointBuffers(Device& device, const Limits& limits, std::size_t bytesPerColumn, bool weighted,
                           Buffer::Uploads uploads)
    : device_(device),
      limits_(limits),
      x_(device, wholeQuads(bytesPerColumn), uploads),
      y_(device, wholeQuads(bytesPerColumn), uploads),
      weights_(device, wholeQuads(weighted ? bytesPerColumn : 1), uploads) {}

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
        const Values& column = points.coordinates[axis];
        const Buffer& buffer = axis == 0 ? x_ : y_;
        uploadValues(frame, buffer,
                     column.type == elementTypeOf<T>() ? column : arrayOf(numbersOf<T>(column)).values);
    }
    if (points.weights) {
        uploadValues(frame, weights_, *points.weights);
    }
    frame.submit();
}

template void PointBuffers::fill(const StoredChunk<float>&);
template void PointBuffers::fill(const StoredChunk<double>&);

} // namespace segscope::gpu
