#pragma once

#include "core/cpu/blocks.h"
#include "core/cpu/options.h"
#include "core/sum/answer_builder.h"

/// What a histogram and a scatter share: rows that each name a cell, and perhaps bring a value.
namespace segscope::cpu {

struct RowBlock {
    Block<std::uint32_t> cells; ///< a row whose cell is not one of the plan's is left out
    Values values;
    std::optional<Values> cellsFrom; ///< what the cells were read from, as a hint to fetch what follows it
    Block<std::uint64_t> scratch;    ///< room for values that lie nowhere else
};

/// Fills the block for rows [first, first + count). It is called from several threads, and again for each
/// pass.
using RowReader =
    std::function<void(const Pass& pass, std::size_t first, std::size_t count, RowBlock& block)>;

/// Gives the builder every cell. Where the plan only counts, every row must have one of its cells.
void reduceRows(std::size_t rows, const RowReader& read, AnswerBuilder& builder, const Progress& progress,
                const Options& options);

/// `solve` with the outline and a layout that is guessed for these values. Nothing where there is no good
/// guess, or it proves wrong.
[[nodiscard]] std::optional<Answer> solveByGuess(CellPlan outline, const Values& values,
                                                 const Options& options,
                                                 const std::function<Answer(const CellPlan&)>& solve);

/// Sends the rows whose value is not finite to the cell for that reason, which follows the `bins`.
void skipNotFinite(RowBlock& block, std::uint32_t bins);

} // namespace segscope::cpu
