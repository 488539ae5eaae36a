#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace segscope {

struct Polygon {
    std::vector<std::array<double, 2>> corners;

    /// Sets a flag for each point to 1 where it is inside, by the even-odd rule, and otherwise to 0. As with
    /// a bin, a point on a left or a lower edge is inside. One with a NaN is not.
    void mark(std::span<const double> x, std::span<const double> y, std::span<std::uint8_t> flags) const;

    /// Where its edges cross the line at this y. The points from the first crossing up to the second are
    /// inside, and so on.
    [[nodiscard]] std::vector<double> crossingsAt(double y) const;

    bool operator==(const Polygon&) const = default;
};

} // namespace segscope
