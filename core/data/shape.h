#pragma once

#include "core/segscope.h"

namespace segscope {

inline constexpr std::uint64_t maxBins = std::uint64_t{1} << 26U;

/// The size of a grid. Bin [x, y] has the id x * ny + y, as in a C-order NumPy array.
class Shape {
public:
    /// Throws InputError for a zero count, or past `maxBins`.
    Shape(std::uint64_t nx, std::uint64_t ny);
    /// From one length or two. One is a single column.
    [[nodiscard]] static Shape of(const Dimensions& lengths) {
        return {lengths.at(0), lengths.size() > 1 ? lengths[1] : 1};
    }

    [[nodiscard]] std::uint32_t nx() const { return nx_; }
    [[nodiscard]] std::uint32_t ny() const { return ny_; }
    [[nodiscard]] std::uint32_t bins() const { return nx_ * ny_; }

    [[nodiscard]] Dimensions dimensions() const { return {nx_, ny_}; }

    bool operator==(const Shape&) const = default;

private:
    std::uint32_t nx_;
    std::uint32_t ny_;
};

/// The squarest shape of this many bins.
[[nodiscard]] Shape folded(std::uint64_t bins);

/// A rectangle.
struct Range {
    Interval x;
    Interval y;

    bool operator==(const Range&) const = default;
};

} // namespace segscope
