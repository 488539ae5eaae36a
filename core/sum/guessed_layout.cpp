#include "core/sum/guessed_layout.h"

#include "core/cpu/quick_cells.h"
#include "core/sum/value_statistics.h"

namespace segscope {

std::optional<CellLayout> guessLayout(const Values& values, std::uint64_t cells,
                                      const cpu::Options& options) {
    constexpr std::size_t rowsForEachCell = 64;
    constexpr std::size_t sampled = 4 * cpu::blockRows;
    if (values.count < std::max(options.guessedRows, rowsForEachCell * cells)) {
        return std::nullopt;
    }
    // An odd step, so that it does not fall on one column of a matrix.
    const std::size_t step = values.count / sampled | 1U;
    const Values sample{.data = values.data,
                        .count = values.count / step,
                        .type = values.type,
                        .stride = values.stride * static_cast<std::ptrdiff_t>(step)};
    const ValueStatistics statistics(sample);
    CellLayout layout = statistics.sumLayout(values.count);
    const bool allZero = layout.highExponent == layout.lowExponent;
    layout.highExponent += 2;
    if (allZero || !statistics.allFinite() || cpu::QuickCells::wordsFor(layout) == 0) {
        return std::nullopt;
    }
    // Values may be 2^32 times larger than the sample's, and at least 2^64 times smaller than those.
    const bool isFloat = formatOf(values.type).isFloat();
    layout.sumLimbs = values.type == ElementType::Float64 ? 4 : 3;
    const int top = layout.highExponent + 30 + (64 - std::countl_zero(values.count)) + 1;
    layout.lowExponent = isFloat ? top - 64 * static_cast<int>(layout.sumLimbs) : 0;
    layout.guessed = true;
    return layout;
}

void checkFits(Decoded value, const CellLayout& layout, std::uint64_t terms) {
    CellLayout needed = layout;
    needed.highExponent = value.exponent + 64 - std::countl_zero(value.magnitude);
    if (value.magnitude != 0 && (value.exponent + std::countr_zero(value.magnitude) < layout.lowExponent ||
                                 needed.limbsForSumOf(terms) > layout.sumLimbs)) {
        throw WrongGuess();
    }
}

} // namespace segscope
