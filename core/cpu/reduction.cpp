#include "core/cpu/reduction.h"

#include "core/cpu/accumulator.h"
#include "core/cpu/blocks.h"
#include "core/cpu/counter.h"
#include "core/cpu/locate.h"
#include "core/sum/guessed_layout.h"

namespace segscope::cpu {
namespace {

/// Offers a copy of the work so far along with each report of progress. `fill` gives a builder those cells.
Progress peeking(const Progress& progress, const Options& options, const CellPlan& plan,
                 const std::function<void(AnswerBuilder&)>& fill) {
    return [&progress, &options, &plan, fill](std::uint64_t done, std::uint64_t total) {
        progress(done, total);
        if (options.onChunk && done != 0 && done != total) {
            options.onChunk([&] {
                AnswerBuilder builder(plan);
                fill(builder);
                Answer part = std::move(builder).finish({.input = static_cast<std::int64_t>(done)});
                part.weights.reset();
                return part;
            });
        }
    };
}

void countRows(std::size_t rows, const RowReader& read, AnswerBuilder& builder, const Progress& progress,
               const Options& options) {
    const CellPlan& plan = builder.plan();
    Counter counter(plan.cells());
    const auto soFar = [&](AnswerBuilder& into) {
        into.takeCounts(std::bind_front(&Counter::read, &counter));
    };
    const Pass whole{.first = 0, .count = plan.cells(), .progress = peeking(progress, options, plan, soFar)};
    forEachBlock(rows, std::size_t{2} * plan.bins(), options, whole.progress,
                 [&](std::size_t first, std::size_t count) {
                     RowBlock block;
                     read(whole, first, count, block);
                     counter.add({block.cells.data(), count});
                 });
    soFar(builder);
}

} // namespace

void reduceRows(std::size_t rows, const RowReader& read, AnswerBuilder& builder, const Progress& progress,
                const Options& options) {
    const CellPlan& plan = builder.plan();
    if (plan.layout.limbs() == 1) {
        countRows(rows, read, builder, progress, options);
        return;
    }
    const std::vector<Pass> passes = planPasses(plan.cells(), plan.layout, options.cellBytes, progress);
    for (const Pass& pass : passes) {
        Accumulator accumulator(plan, pass, rows);
        const auto soFar = [&](AnswerBuilder& into) {
            into.takeFrom(pass.first, pass.count, std::bind_front(&Accumulator::read, &accumulator));
        };
        forEachBlock(rows, accumulator.bytesPerThread(), options,
                     passes.size() == 1 ? peeking(progress, options, plan, soFar) : pass.progress,
                     [&](std::size_t first, std::size_t count) {
                         RowBlock block;
                         read(pass, first, count, block);
                         accumulator.add(block.cells.data(), block.values, block.cellsFrom);
                     });
        if (plan.layout.guessed && !plan.operatorWidth) {
            builder.setInput(accumulator.total());
        }
        soFar(builder);
    }
}

std::optional<Answer> solveByGuess(CellPlan outline, const Values& values, const Options& options,
                                   const std::function<Answer(const CellPlan&)>& solve) {
    const bool sums = outline.reduce == Reduce::Sum || outline.reduce == Reduce::Mean;
    const std::optional<CellLayout> layout =
        sums ? guessLayout(values, outline.cells(), options) : std::nullopt;
    if (!layout) {
        return std::nullopt;
    }
    outline.layout = *layout;
    outline.layout.extra = outline.operatorWidth ? Extra::NotFinite : Extra::None;
    if (outline.cells() * outline.layout.bytes() > options.cellBytes) { // it would take several passes
        return std::nullopt;
    }
    try {
        return solve(outline);
    } catch (const WrongGuess&) {
        return std::nullopt;
    }
}

void skipNotFinite(RowBlock& block, std::uint32_t bins) {
    withElementType(block.values.type, [&, values = block.values]<ElementType Type> {
        for (std::size_t i = 0; i < values.count; ++i) {
            block.cells[i] = formatOf(Type).isFinite(values.at<Type>(i)) ? block.cells[i]
                                                                         : skippedId(bins, Skip::NotFinite);
        }
    });
}

} // namespace segscope::cpu
