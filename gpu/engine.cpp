#include "gpu/engine.h"

#include "core/histogram_builder.h"
#include "gpu/accumulator.h"
#include "gpu/locator.h"

namespace segscope::gpu {

Histogram bin(Device& device, const Source& source, const Binning& binning, const Kernel& kernel,
              const Progress& progress, const Limits& wanted) {
    const Limits limits = device.limits(wanted);
    const std::uint32_t bins = shapeOf(binning).bins();

    HistogramBuilder builder(shapeOf(binning), source.weights(), source.reduce());
    const std::size_t batchRows =
        Accumulator::batchFor(builder.layout(), std::min(limits.batchRows, source.rows()));
    const CellSink sink = std::bind_front(&HistogramBuilder::take, &builder);
    // The ledger's weights are summed apart, and always by the exact kernel.
    const Accumulator skipped(device, limits, builder.layout(), firstSkippedId,
                              source.weights() ? skipCount : 0);

    Ledger ledger;
    source.visit([&]<class Chunk>(const Chunk& all) {
        const Locator locator(device, limits, thresholdsFor(all, binning, kernel.lastBin), kernel.locator);
        PointBuffers points(device, batchRows * sizeof(typename Chunk::Value), source.weights().has_value());
        const Buffer ids(device, batchRows * sizeof(std::int32_t));
        Tally tally(device);
        for (const Pass& pass : planPasses(bins, builder.layout(), limits.cellBytes, progress)) {
            const Accumulator grid(device, limits, builder.layout(), pass.first, pass.count);
            ledger = {}; // every pass counts the same
            forEachChunk(all.rows, batchRows, pass.progress, [&](std::size_t first, std::size_t rows) {
                Frame frame(device, limits);
                points.fill(frame, all.slice(first, rows));
                locator.locate(frame, points, rows, ids, tally);
                Launch launch =
                    kernel.launch({.firstRow = first, .rows = rows, .allRows = all.rows, .bins = bins});
                launch.shader.name = kernel.adder;
                grid.add(frame, ids, points.weights(), launch);
                if (pass.first == 0) {
                    skipped.add(frame, ids, points.weights(), {.rows = rows, .data = {}});
                }
                frame.submit();
                tally.expectSeen(rows);
                for (std::size_t reason = 0; reason < skipCount; ++reason) {
                    ledger.skipped[reason] += tally.dropped(reason);
                }
            });
            grid.read(pass.first, sink);
        }
    });
    skipped.read(bins, sink);
    Histogram histogram = std::move(builder).finish();
    histogram.ledger.input = static_cast<std::int64_t>(source.rows());
    histogram.ledger.skipped = ledger.skipped;
    return histogram;
}

std::vector<LatticePoint> generate(Device& device, const GeneratedChunk& samples) {
    std::vector<std::int32_t> x(samples.rows);
    std::vector<std::int32_t> y(samples.rows);
    PointBuffers buffers(device, samples.rows * sizeof(std::int32_t), false);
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
