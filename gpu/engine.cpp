#include "gpu/engine.h"

#include "core/text.h"
#include "gpu/accumulator.h"
#include "gpu/locator.h"

#include <format>

namespace segscope::gpu {

Histogram bin(Device& device, const Source& source, const Binning& binning, const Kernel& kernel,
              const Progress& progress, const Limits& wanted) {
    const Limits limits = device.limits(wanted);
    const Shape shape = shapeOf(binning);
    const std::size_t batchRows = std::min(limits.batchRows, source.rows());
    const Accumulator accumulator(device, limits, shape, batchRows);

    Ledger ledger;
    source.visit([&]<class Chunk>(const Chunk& all) {
        const Locator locator(device, limits, thresholdsFor(all, binning));
        PointBuffers points(device, batchRows * sizeof(typename Chunk::Value));
        const Buffer ids(device, batchRows * sizeof(std::int32_t));

        forEachSlice(all, batchRows, progress, [&](const Chunk& chunk) {
            const Batch batch{.firstRow = static_cast<std::uint64_t>(ledger.input),
                              .rows = chunk.rows,
                              .bins = shape.bins()};
            Tally tally;
            Frame frame(device, limits);
            points.fill(frame, chunk);
            locator.locate(frame, points, chunk.rows, ids, tally);
            accumulator.add(frame, ids, kernel.launch(batch));
            frame.submit();

            device.check(tally.seen == chunk.rows,
                         std::format("run a whole batch: its shader saw {} of {}", grouped(tally.seen),
                                     counted(chunk.rows, "row")));
            ledger.input += tally.seen;
            for (std::size_t reason = 0; reason < skipCount; ++reason) {
                ledger.skipped[reason] += tally.skipped[reason];
            }
        });
    });
    Grid grid = accumulator.read();
    ledger.binned = grid.total();
    return {.grid = std::move(grid), .ledger = ledger};
}

std::vector<LatticePoint> generate(Device& device, const GeneratedChunk& samples) {
    std::vector<std::int32_t> x(samples.rows);
    std::vector<std::int32_t> y(samples.rows);
    PointBuffers buffers(device, samples.rows * sizeof(std::int32_t));
    Frame frame(device);
    buffers.fill(frame, samples);
    frame.read(buffers.x(), std::as_writable_bytes(std::span(x)));
    frame.read(buffers.y(), std::as_writable_bytes(std::span(y)));
    frame.submit();

    std::vector<LatticePoint> points(samples.rows);
    for (std::size_t row = 0; row < samples.rows; ++row) {
        points[row] = {.x = x[row], .y = y[row]};
    }
    return points;
}

} // namespace segscope::gpu
