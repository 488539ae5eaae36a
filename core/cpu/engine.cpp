#include "core/cpu/engine.h"

#include "core/cpu/gather.h"
#include "core/cpu/generate.h"
#include "core/cpu/locator.h"
#include "core/cpu/reduction.h"
#include "core/histogram/cells.h"

namespace segscope::cpu {
namespace {

RowReader readerFor(const GeneratedChunk& samples, const Binning& binning, const CellPlan& /*plan*/) {
    return [&samples, hasY = binning.axes().size() > 1,
            locator = Locator<std::int32_t>(thresholdsFor(samples, binning), binning.extent())](
               const Pass& /*pass*/, std::size_t first, std::size_t /*count*/, RowBlock& block) {
        Block<std::int32_t> x;
        Block<std::int32_t> y;
        generateBlock(samples.gaussian, samples.first + first, x, y);
        locator.locate(x.data(), hasY ? y.data() : nullptr, block.cells);
    };
}

template <class T>
RowReader readerFor(const StoredChunk<T>& points, const Binning& binning, const CellPlan& plan) {
    return [&points, &plan, hasY = binning.axes().size() > 1,
            locator = Locator<T>(thresholdsFor(points, binning), binning.extent())](
               const Pass& /*pass*/, std::size_t first, std::size_t count, RowBlock& block) {
        Block<T> x;
        Block<T> y;
        locator.locate(wholeBlock(points.coordinates[0], first, x),
                       hasY ? wholeBlock(points.coordinates.at(1), first, y) : nullptr, block.cells);
        if (points.weights) {
            block.values = points.weights->slice(first, count);
        }
        if (!plan.allFinite) {
            skipNotFinite(block, plan.bins());
        }
    };
}

} // namespace

Answer bin(const Source& source, const Binning& binning, const Progress& progress, const Options& options,
           const std::optional<CellPlan>& plan) {
    const auto solve = [&](const CellPlan& cells) {
        AnswerBuilder builder(cells);
        reduceRows(source.rows(),
                   source.visit([&](const auto& all) { return readerFor(all, binning, builder.plan()); }),
                   builder, progress, options);
        return std::move(builder).finish(source.ledger());
    };
    if (const std::optional<Values>& weights = source.weights(); weights && !plan) {
        if (std::optional<Answer> answer =
                solveByGuess(outlineCells(source, binning), *weights, options, solve)) {
            return std::move(*answer);
        }
    }
    return solve(plan ? *plan : planCells(source, binning, progress, options));
}

} // namespace segscope::cpu
