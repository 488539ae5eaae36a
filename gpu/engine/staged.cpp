#include "gpu/engine/staged.h"

namespace segscope::gpu {

void reduceStaged(Device& device, const StagedRows& rows, const Kernel& kernel, const Limits& limits,
                  const Progress& progress, AnswerBuilder& builder) {
    const CellPlan& plan = builder.plan();
    device.usage().lastVariant = Variant::Staged;
    // The skipped rows are added apart, and always by the exact kernel.
    const Accumulator skipped(device, limits, plan.layout, firstSkippedId, rows.addsSkipped ? skipCount : 0);
    for (const Pass& pass : planPasses(plan.bins(), plan.layout, limits.cellBytes, progress)) {
        const Accumulator bins(device, limits, plan.layout, pass.first, pass.count);
        forEachChunk(rows.count, rows.batch, pass.progress, [&](std::size_t first, std::size_t count) {
            if (rows.load) {
                rows.load(first, count);
            }
            const StageTimer timer(device, Stage::Bin);
            Frame frame(device, limits);
            const Buffer& ids = rows.findIds(frame, first, count);
            Launch launch =
                kernel.launch({.firstRow = first, .rows = count, .allRows = rows.count, .bins = plan.bins()});
            launch.shader.name = kernel.adder;
            bins.add(frame, ids, rows.values, launch);
            if (pass.first == 0 && rows.addsSkipped) {
                skipped.add(frame, ids, rows.values, {.rows = count, .data = {}});
            }
            frame.submit();
            rows.check(count, pass.first == 0);
        });
        const StageTimer timer(device, Stage::ReadBack);
        bins.read(pass.first, builder.sink());
    }
    skipped.read(plan.bins(), builder.sink());
}

} // namespace segscope::gpu
