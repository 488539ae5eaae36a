#include "gpu/engine/resolver.h"

#include "gpu/engine/elements.h"

#include <algorithm>

namespace segscope::gpu {

std::size_t Resolver::batchFor(const ops::IndexMap& map, const Limits& limits) {
    const std::size_t slices =
        limits.bufferBytes / (map.bounds.size() * deviceBytes(map.indices.values.type));
    return std::max<std::size_t>(std::min({limits.batchRows, slices, map.items()}), 1);
}

Resolver::Resolver(Device& device, const ops::IndexMap& map, std::size_t batch)
    : map_(map),
      indices_(device,
               std::min(batch, map.indexCount()) * map.bounds.size() * deviceBytes(map.indices.values.type)),
      positions_(device, batch * sizeof(std::int32_t)),
      tally_(device),
      parameters_{.skipped = {},
                  .width = static_cast<std::uint32_t>(map.width),
                  .depth = static_cast<std::uint32_t>(map.bounds.size()),
                  .indexWords = formatOf(map.indices.values.type).bits / 32,
                  .dropNegative = map.dropNegative ? 1U : 0U,
                  .indexForEachItem = map.indexForEachItem ? 1U : 0U} {}

Resolver::Resolver(Device& device, const ops::Operation& operation, std::size_t batch, const Buffer& values,
                   std::string_view shader)
    : Resolver(device, std::get<ops::Scatter>(operation.step).map, batch) {
    shader_.name = shader;
    parameters_.layoutRows = operation.layout.value_or(Shape(1, 1)).nx();
    if (const auto& scatter = std::get<ops::Scatter>(operation.step);
        scatter.skipsNotFinite && scatter.reduce != Reduce::Count) {
        values_ = &values;
        parameters_.skipped = shaderFormat(operation.data.values.type);
    }
}

const Buffer& Resolver::resolve(Frame& frame, std::uint64_t first, std::size_t count) {
    const std::size_t depth = map_.bounds.size();
    firstSlice_ = first / map_.itemsPerIndex();
    count_ = count;
    const std::uint64_t slices = (first + count - 1) / map_.itemsPerIndex() + 1 - firstSlice_;
    uploadValues(frame, indices_, map_.indices.values.slice(firstSlice_ * depth, slices * depth));
    const std::vector<std::uint32_t> bounds(map_.bounds.begin(), map_.bounds.end());

    parameters_.firstColumn = static_cast<std::uint32_t>(first % std::max<std::uint64_t>(map_.width, 1));
    frame.run(shader_, count,
              {&tally_.begin(frame), &indices_, &frame.stage(std::as_bytes(std::span(bounds))), &positions_,
               values_},
              bytesOf(parameters_));
    tally_.end(frame);
    return positions_;
}

IndexTally Resolver::dropped() const {
    tally_.expectSeen(count_);
    return tally_.droppedIndices(firstSlice_);
}

} // namespace segscope::gpu
