#pragma once

#include <cstdint>

namespace segscope {

struct Interval {
    double lo = 0;
    double hi = 1;

    bool operator==(const Interval&) const = default;
};

struct Range {
    Interval x;
    Interval y;

    bool operator==(const Range&) const = default;
};

/// Equal bins with NumPy's float64 edges. Bin i is [edge(i), edge(i + 1)); the last one is closed.
class Axis {
public:
    /// Throws InputError unless the interval is finite, increasing and divisible into `bins`.
    /// `name` is for that message.
    Axis(Interval interval, std::uint32_t bins, char name = 'x');

    [[nodiscard]] Interval interval() const { return interval_; }
    [[nodiscard]] std::uint32_t bins() const { return bins_; }

    /// For i in [0, bins]. Never decreasing; neighbours are equal where bins are narrower than an ulp.
    [[nodiscard]] double edge(std::uint32_t i) const {
        return i == bins_ ? interval_.hi : interval_.lo + i * step_;
    }

private:
    Interval interval_;
    std::uint32_t bins_;
    double step_ = 0;
};

} // namespace segscope
