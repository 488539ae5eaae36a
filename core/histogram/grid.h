#pragma once

#include "core/platform/pages.h"

#include <cstdint>
#include <span>
#include <vector>

namespace segscope {

inline constexpr std::uint64_t maxBins = std::uint64_t{1} << 26U;

/// The size of a grid. Bin [x, y] has the id x * ny + y, as in a C-order NumPy array.
class Shape {
public:
    /// Throws InputError for a zero count, or past `maxBins`.
    Shape(std::uint64_t nx, std::uint64_t ny);

    [[nodiscard]] std::uint32_t nx() const { return nx_; }
    [[nodiscard]] std::uint32_t ny() const { return ny_; }
    [[nodiscard]] std::uint32_t bins() const { return nx_ * ny_; }

    bool operator==(const Shape&) const = default;

private:
    std::uint32_t nx_;
    std::uint32_t ny_;
};

/// A count for each bin.
class Grid {
public:
    explicit Grid(Shape shape) : shape_(shape), counts_(largeVector<std::int64_t>(shape.bins())) {}

    /// For a result that does not tell its rows. `counts` is empty.
    [[nodiscard]] static Grid withoutCounts(Shape shape) {
        Grid grid(Shape(1, 1));
        grid.shape_ = shape;
        grid.counts_.clear();
        return grid;
    }

    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] std::span<std::int64_t> counts() { return counts_; }
    [[nodiscard]] std::span<const std::int64_t> counts() const { return counts_; }
    [[nodiscard]] std::int64_t at(std::uint32_t x, std::uint32_t y) const {
        return counts_[std::size_t{x} * shape_.ny() + y];
    }
    [[nodiscard]] std::int64_t total() const;

    bool operator==(const Grid&) const = default;

private:
    Shape shape_;
    std::vector<std::int64_t> counts_;
};

} // namespace segscope
