#include "gpu/engine/engine.h"

#include "core/histogram/histogram_builder.h"
#include "gpu/device/retry.h"
#include "gpu/engine/accumulator.h"
#include "gpu/engine/fused.h"
#include "gpu/engine/locator.h"

namespace segscope::gpu {

namespace {

/// Gives the shaders' own count of the rows that they skipped.
Ledger binStaged(Device& device, const Source& source, const Binning& binning, const Kernel& kernel,
                 const Limits& limits, const Progress& progress, HistogramBuilder& builder) {
    const std::uint32_t bins = shapeOf(binning).bins();
    const std::size_t batchRows =
        Accumulator::batchFor(builder.layout(), std::min(limits.batchRows, source.rows()));
    const CellSink sink = std::bind_front(&HistogramBuilder::take, &builder);
    // The ledger's weights are summed apart, and always by the exact kernel.
    const Accumulator skipped(device, limits, builder.layout(), firstSkippedId,
                              source.weights() ? skipCount : 0);

    Ledger ledger;
    source.visit([&]<class Chunk>(const Chunk& all) {
        const Locator locator(device, limits, thresholdsFor(all, binning, kernel.lastBin), kernel.locator);
        PointBuffers points(device, limits, batchRows * sizeof(typename Chunk::Value),
                            source.weights().has_value());
        const Buffer ids(device, batchRows * sizeof(std::int32_t));
        Tally tally(device);
        for (const Pass& pass : planPasses(bins, builder.layout(), limits.cellBytes, progress)) {
            const Accumulator grid(device, limits, builder.layout(), pass.first, pass.count);
            ledger = {}; // every pass counts the same
            forEachChunk(all.rows, batchRows, pass.progress, [&](std::size_t first, std::size_t rows) {
                points.fill(all.slice(first, rows));
                const StageTimer timer(device, Stage::Bin);
                Frame frame(device, limits);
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
            const StageTimer timer(device, Stage::ReadBack);
            grid.read(pass.first, sink);
        }
    });
    skipped.read(bins, sink);
    return ledger;
}

Histogram binWithin(Device& device, const Source& source, const Binning& binning, const Kernel& kernel,
                    const Limits& limits, const Progress& progress) {
    std::unique_ptr<KeptPoints>& kept = device.kept();
    if (!kept || !kept->source.hasPointsOf(source) || limits.keptBytes == 0) {
        kept.reset();
        kept = std::make_unique<KeptPoints>(source, source.weightStatistics(progress));
    }
    HistogramBuilder builder(shapeOf(binning), kept->statistics, source.reduce());
    std::optional<Ledger> tallied;
    if (&kernel == &exactKernel() && limits.variant != Variant::Staged &&
        canFuse(binning, builder.layout(), limits)) {
        binFused(device, *kept, binning, builder.layout(), limits, progress,
                 std::bind_front(&HistogramBuilder::take, &builder));
    } else {
        tallied = binStaged(device, source, binning, kernel, limits, progress, builder);
    }
    if (limits.keptBytes == 0) {
        kept.reset();
    }
    Histogram histogram = std::move(builder).finish();
    histogram.ledger.input = static_cast<std::int64_t>(source.rows());
    histogram.ledger.skipped = tallied.value_or(histogram.ledger).skipped;
    return histogram;
}

} // namespace

Histogram bin(Device& device, const Source& source, const Binning& binning, const Kernel& kernel,
              const Progress& progress, const Limits& wanted) {
    return retryingSmaller(device, wanted, [&](const Limits& limits) {
        return binWithin(device, source, binning, kernel, limits, progress);
    });
}

std::vector<LatticePoint> generate(Device& device, const GeneratedChunk& samples) {
    std::vector<std::int32_t> x(samples.rows);
    std::vector<std::int32_t> y(samples.rows);
    PointBuffers buffers(device, device.limits(), samples.rows * sizeof(std::int32_t), false);
    buffers.fill(samples);
    Frame frame(device);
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
