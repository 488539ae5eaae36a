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
               std::min(batch, map.slices()) * map.bounds.size() * deviceBytes(map.indices.values.type)),
      positions_(device, batch * sizeof(std::int32_t)),
      tally_(device) {}

const Buffer& Resolver::resolve(Frame& frame, std::uint64_t first, std::size_t count) {
    const std::size_t depth = map_.bounds.size();
    firstSlice_ = first / map_.itemsPerSlice();
    count_ = count;
    const std::uint64_t slices = (first + count - 1) / map_.itemsPerSlice() + 1 - firstSlice_;
    uploadValues(frame, indices_, map_.indices.values.slice(firstSlice_ * depth, slices * depth));
    const std::vector<std::uint32_t> bounds(map_.bounds.begin(), map_.bounds.end());

    const ResolveParameters parameters{.firstColumn =
                                           static_cast<std::uint32_t>(first % map_.itemsPerSlice()),
                                       .width = static_cast<std::uint32_t>(map_.width),
                                       .depth = static_cast<std::uint32_t>(depth),
                                       .indexWords = formatOf(map_.indices.values.type).bits / 32,
                                       .dropNegative = map_.dropNegative ? 1U : 0U};
    frame.run(shaders::resolve, count,
              {&tally_.begin(frame), &indices_, &frame.stage(std::as_bytes(std::span(bounds))), &positions_},
              bytesOf(parameters));
    tally_.end(frame);
    return positions_;
}

ops::IndexTally Resolver::dropped() const {
    tally_.expectSeen(count_);
    ops::IndexTally dropped{.negative = tally_.dropped(0), .bad = tally_.dropped(1)};
    if (dropped.bad != 0) {
        dropped.firstBad = firstSlice_ + tally_.firstBad();
    }
    return dropped;
}

} // namespace segscope::gpu
