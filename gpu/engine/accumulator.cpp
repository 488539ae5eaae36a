#include "gpu/engine/accumulator.h"

#include "gpu/engine/elements.h"

namespace segscope::gpu {

Accumulator::Accumulator(Device& device, const Limits& limits, const CellLayout& layout, std::uint32_t first,
                         std::uint32_t count)
    : device_(device), layout_(layout) {
    const auto most =
        static_cast<std::uint32_t>(std::max<std::size_t>(limits.bufferBytes / layout.bytes(), 1));
    for (std::uint32_t done = 0; done < count; done += most) {
        const std::uint32_t cells = std::min(most, count - done);
        tiles_.push_back(
            {.elements = Buffer(device, cells * layout.bytes()), .first = first + done, .count = cells});
    }
    Frame frame(device, limits);
    for (const TableTile& tile : tiles_) {
        frame.clear(tile.elements);
    }
    frame.submit();
}

void Accumulator::add(Frame& frame, const Buffer& ids, const Buffer& values, const Launch& launch) const {
    // Without data, the shader does not read what is bound in its place.
    const Buffer& data = launch.data.empty() ? ids : frame.stage(std::as_bytes(std::span(launch.data)));
    const bool twoSteps =
        (layout_.extra == Extra::Min || layout_.extra == Extra::Max) && formatOf(layout_.type).bits == 64;
    for (const TableTile& tile : tiles_) {
        const AccumulateParameters parameters{.format = shaderFormat(layout_.type),
                                              .firstCell = tile.first,
                                              .cells = tile.count,
                                              .cellWords = static_cast<std::uint32_t>(2 * layout_.limbs()),
                                              .sumWords = 2 * layout_.sumLimbs,
                                              .lowExponent = layout_.lowExponent,
                                              .extra = static_cast<std::uint32_t>(layout_.extra),
                                              .hasData = launch.data.empty() ? 0U : 1U};
        for (int run = 0; run < launch.runs; ++run) {
            frame.run(launch.shader, launch.rows, {&ids, &data, &values, &tile.elements},
                      bytesOf(parameters));
        }
        if (twoSteps) {
            frame.run(shaders::refineExtreme, launch.rows, {&ids, &data, &values, &tile.elements},
                      bytesOf(parameters));
        }
    }
}

void Accumulator::read(std::size_t first, const CellSink& sink) const {
    // A frame for each tile, so that only one is ever staged.
    for (const TableTile& tile : tiles_) {
        Frame frame(device_);
        const std::byte* cells = frame.fetch(tile.elements, tile.count * layout_.bytes()).data();
        frame.submit();
        sink(first, {reinterpret_cast<const Limb*>(cells), tile.count * layout_.limbs()});
        first += tile.count;
    }
}

} // namespace segscope::gpu
