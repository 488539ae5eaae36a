#include "gpu/engine/engine.h"

#include "core/histogram/cells.h"
#include "gpu/device/retry.h"
#include "gpu/engine/accumulator.h"
#include "gpu/engine/fused.h"
#include "gpu/engine/locator.h"
#include "gpu/engine/staged.h"

namespace segscope::gpu {

namespace {

template <class Chunk>
void binStaged(Device& device, const Chunk& all, const Binning& binning, const Kernel& kernel,
               const Limits& limits, const Progress& progress, AnswerBuilder& builder) {
    const CellPlan& plan = builder.plan();
    const bool weighted = !plan.input.empty();
    const std::size_t batch = Accumulator::batchFor(plan.layout, std::min(limits.batchRows, all.rows));
    const Locator locator(device, limits, thresholdsFor(all, binning, kernel.lastBin), kernel.locator);
    PointBuffers points(device, limits, batch * sizeof(typename Chunk::Value), weighted);
    const Buffer ids(device, batch * sizeof(std::int32_t));
    Tally tally(device);
    std::array<Limb, skipCount> tallied{};
    reduceStaged(device,
                 {.count = all.rows,
                  .batch = batch,
                  .values = points.weights(),
                  .addsSkipped = weighted,
                  .findIds = [&](Frame& frame, std::size_t /*first*/, std::size_t rows) -> const Buffer& {
                      locator.locate(frame, points, rows,
                                     weighted ? shaderFormat(plan.layout.type) : Format{}, ids, tally);
                      return ids;
                  },
                  .load = [&](std::size_t first, std::size_t rows) { points.fill(all.slice(first, rows)); },
                  .check =
                      [&](std::size_t rows, bool firstPass) {
                          tally.expectSeen(rows);
                          for (std::size_t reason = 0; firstPass && reason < skipCount; ++reason) {
                              tallied[reason] += tally.dropped(reason);
                          }
                      }},
                 kernel, limits, progress, builder);
    if (!weighted) {
        builder.take(plan.bins(), tallied);
    }
}

} // namespace

Answer bin(Device& device, const Source& source, const Binning& binning, const Kernel& kernel,
           const Progress& progress, const Limits& wanted, const std::optional<CellPlan>& plan) {
    const CellPlan cells = plan ? *plan : planCells(source, binning, progress);
    return retryingSmaller(device, wanted, [&](const Limits& limits) {
        AnswerBuilder builder(cells);
        if (fuses(kernel, limits, variantsFor(device, source, binning, cells, limits))) {
            binFused(device, source, binning, limits, progress, builder);
        } else {
            source.visit(
                [&](const auto& all) { binStaged(device, all, binning, kernel, limits, progress, builder); });
        }
        return std::move(builder).finish(source.ledger());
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
