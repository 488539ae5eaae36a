#pragma once

#include "core/segscope.h"

#include <variant>

/// Every kind of axis gives bins + 1 *thresholds*, which never decrease: bin i takes the values from
/// threshold i up to, and not including, threshold i + 1. The engines need only those and a `line`.
namespace segscope {

/// Only a faulty kernel leaves the last bin open.
enum class LastBin : bool { Closed, Open };

/// A first guess at a value's bin: (value - origin) * scale is near i at threshold i.
struct AxisLine {
    double origin = 0;
    double scale = 0;
};

/// Equal bins with NumPy's float64 edges. Bin i is [edge(i), edge(i + 1)); the last one is closed.
class UniformAxis {
public:
    /// Throws InputError unless the interval is finite, increasing and divisible into `bins`.
    /// `name` is for that message.
    UniformAxis(Interval interval, std::uint32_t bins, char name = 'x');

    [[nodiscard]] Interval interval() const { return interval_; }
    [[nodiscard]] std::uint32_t bins() const { return bins_; }

    /// For i in [0, bins]. Never decreasing; neighbours are equal where bins are narrower than an ulp.
    [[nodiscard]] double edge(std::uint32_t i) const {
        return i == bins_ ? interval_.hi : interval_.lo + i * step_;
    }
    [[nodiscard]] std::vector<double> edges() const;

    [[nodiscard]] double threshold(std::uint32_t i, LastBin last) const;
    [[nodiscard]] AxisLine line() const {
        return {.origin = interval_.lo, .scale = bins_ / (interval_.hi - interval_.lo)};
    }

    bool operator==(const UniformAxis&) const = default;

private:
    Interval interval_;
    std::uint32_t bins_;
    double step_ = 0;
};

/// Segment ids, as TensorFlow's LowerBound makes them: a value's bin is the number of edges below it. No
/// finite value is outside, and the bins past the last edge's stay empty.
class LowerBoundAxis {
public:
    /// Throws InputError unless the edges are finite and sorted, and every id has a bin.
    LowerBoundAxis(std::vector<double> edges, std::uint32_t bins);

    [[nodiscard]] const std::vector<double>& edges() const { return edges_; }
    [[nodiscard]] std::uint32_t bins() const { return bins_; }

    [[nodiscard]] double threshold(std::uint32_t i, LastBin last) const;
    [[nodiscard]] AxisLine line() const;

    bool operator==(const LowerBoundAxis&) const = default;

private:
    std::vector<double> edges_;
    std::uint32_t bins_;
};

/// An axis of any kind.
struct Axis {
    Axis(const std::convertible_to<std::variant<UniformAxis, LowerBoundAxis>> auto& rule) : kind(rule) {}

    [[nodiscard]] std::uint32_t bins() const {
        return std::visit([](const auto& rule) { return rule.bins(); }, kind);
    }
    [[nodiscard]] double threshold(std::uint32_t i, LastBin last = LastBin::Closed) const {
        return std::visit([=](const auto& rule) { return rule.threshold(i, last); }, kind);
    }
    [[nodiscard]] AxisLine line() const {
        return std::visit([](const auto& rule) { return rule.line(); }, kind);
    }

    /// Null where the bins are ids, and no spans of a coordinate.
    [[nodiscard]] const UniformAxis* uniform() const { return std::get_if<UniformAxis>(&kind); }

    bool operator==(const Axis&) const = default;

    std::variant<UniformAxis, LowerBoundAxis> kind;
};

} // namespace segscope
