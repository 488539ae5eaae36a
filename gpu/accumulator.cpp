#include "gpu/accumulator.h"

namespace segscope::gpu {

Accumulator::Accumulator(Device& device, const Limits& limits, Shape shape, std::size_t maxRows)
    : device_(device), shape_(shape), data_(device, maxRows * sizeof(std::uint32_t)) {
    const auto tileBins = static_cast<std::uint32_t>(limits.bufferBytes / sizeof(std::int64_t));
    for (std::uint32_t first = 0; first < shape.bins(); first += tileBins) {
        const std::uint32_t bins = std::min(tileBins, shape.bins() - first);
        tiles_.push_back(
            {.words = Buffer(device, bins * sizeof(std::int64_t)), .firstBin = first, .bins = bins});
    }
    Frame frame(device, limits);
    for (const Tile& tile : tiles_) {
        frame.clear(tile.words);
    }
    frame.submit();
}

void Accumulator::add(Frame& frame, const Buffer& ids, const Launch& launch) const {
    frame.upload(data_, std::as_bytes(std::span(launch.data)));
    for (const Tile& tile : tiles_) {
        const AccumulateParameters parameters{
            .firstBin = tile.firstBin, .bins = tile.bins, .hasData = launch.data.empty() ? 0U : 1U};
        frame.run(launch.shader, launch.rows, {&ids, &data_, &tile.words}, bytesOf(parameters));
    }
}

Grid Accumulator::read() const {
    Grid grid(shape_);
    // A frame for each tile, so that only one is ever staged.
    for (const Tile& tile : tiles_) {
        Frame frame(device_);
        frame.read(tile.words, std::as_writable_bytes(grid.counts().subspan(tile.firstBin, tile.bins)));
        frame.submit();
    }
    return grid;
}

} // namespace segscope::gpu
