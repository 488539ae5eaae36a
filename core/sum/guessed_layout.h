#pragma once

#include "core/cpu/options.h"
#include "core/sum/cell.h"

namespace segscope {

/// A layout for sums of these values, from a sample of them, with much room to spare. It saves the CPU a
/// reading of them all. There is none where that reading costs less than the wider cells would.
[[nodiscard]] std::optional<CellLayout> guessLayout(const Values& values, std::uint64_t cells,
                                                    const cpu::Options& options);

/// Thrown where a value does not fit such a layout.
class WrongGuess : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "a value does not fit its cell"; }
};

/// Throws WrongGuess unless `terms` such values would fit the layout's sum.
void checkFits(Decoded value, const CellLayout& layout, std::uint64_t terms);

} // namespace segscope
