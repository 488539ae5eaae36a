#pragma once

#include "core/cpu/options.h"
#include "core/sum/cell.h"

#include <limits>

namespace segscope {

/// Values of one sign and one exponent share a *binade*. Integers have two, by sign.
[[nodiscard]] constexpr std::uint32_t binadeShift(const ElementFormat& format) {
    return format.isFloat() ? format.fractionBits : format.bits - 1;
}

[[nodiscard]] constexpr std::size_t binadeCount(const ElementFormat& format) {
    return std::size_t{1} << (format.bits - binadeShift(format));
}

/// One reading of some values, which tells how large a cell they need, and their exact total.
class ValueStatistics {
public:
    explicit ValueStatistics(const Values& values, const Progress& progress = ignoreProgress,
                             const cpu::Options& options = {});

    [[nodiscard]] bool allFinite() const { return notFinite_ == 0; }

    /// Sized so that any `terms` of the values sum exactly.
    [[nodiscard]] CellLayout sumLayout(std::uint64_t terms) const;

    /// One cell that holds the sum of all the values. The layout must be a `sumLayout` for at least that
    /// many.
    [[nodiscard]] std::vector<Limb> total(const CellLayout& layout) const;

private:
    struct ThreadShare;

    void take(const ThreadShare& part);

    ElementType type_;
    std::size_t count_;
    std::array<Limb, maxSumLimbs> total_{}; ///< in units of the least float64
    int low_ = std::numeric_limits<int>::max();
    int high_ = std::numeric_limits<int>::min();
    int usualLow_ = 0; ///< in three blocks out of four, every value is a multiple of 2^usualLow_
    Limb notFinite_ = 0;
};

/// The exact sum of those that are finite, rounded once.
[[nodiscard]] double finiteTotal(const Values& values);
/// Likewise, of those that a cell has taken.
[[nodiscard]] double finiteTotal(std::span<const Limb> cell, const CellLayout& layout);

} // namespace segscope
