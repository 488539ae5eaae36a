#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace segscope::cpu {

/// The float64 sums of the columns of a few float32 rows. Such a sum is exact unless its terms differ too
/// much in size, so the largest and the smallest are noted as well.
class ColumnSums {
public:
    explicit ColumnSums(std::size_t width) : sums_(width), largest_(width), smallest_(width) {}

    /// Of the first `count` of these rows of `data`. Those after them are prefetched.
    void sum(const float* data, std::span<const std::uint32_t> rows, std::size_t count);

    /// Nothing if the column's sum may have been rounded, or is not finite.
    [[nodiscard]] std::optional<double> exact(std::size_t column) const;
    /// Rounds every sum, and tells whether all were exact.
    [[nodiscard]] bool roundInto(std::span<float> out) const;

private:
    std::vector<double> sums_;
    std::vector<std::uint32_t> largest_;  ///< the bits of the magnitude
    std::vector<std::uint32_t> smallest_; ///< the same less 1, so that zeros are the largest
    int spareBits_ = 0;                   ///< by which the exponents of the terms may differ
};

} // namespace segscope::cpu
