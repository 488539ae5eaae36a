#pragma once

#include "core/segscope.h"

#include <variant>

/// Every kind of axis gives bins + 1 *thresholds*, which never decrease: bin i takes the values from
/// threshold i up to, and not including, threshold i + 1. The engines need only those and a `line`.
namespace segscope {

/// Only a faulty kernel leaves the last bin open.
enum class LastBin : bool { Closed, Open };

/// A first guess at a value's bin: (value - origin) * scale is near i at threshold i. A scale of 0
/// makes no guess.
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

/// Bins between any edges, as numpy.histogram takes them. The last bin is closed. Cheap to copy.
class EdgesAxis {
public:
    /// Throws InputError unless there are at least two edges, all finite and in increasing order.
    explicit EdgesAxis(std::vector<double> edges, bool geometric = false);
    /// With the edges of numpy.geomspace. Throws InputError unless the interval is finite, increasing and
    /// above 0.
    [[nodiscard]] static EdgesAxis geometric(Interval interval, std::uint32_t bins, char name = 'x');

    [[nodiscard]] std::uint32_t bins() const { return static_cast<std::uint32_t>(edges_->size() - 1); }
    [[nodiscard]] double edge(std::uint32_t i) const { return (*edges_)[i]; }
    [[nodiscard]] bool isGeometric() const { return geometric_; }
    [[nodiscard]] double threshold(std::uint32_t i, LastBin last) const;
    /// No line guesses these bins.
    [[nodiscard]] static AxisLine line() { return {}; }

    bool operator==(const EdgesAxis& other) const {
        return *edges_ == *other.edges_ && geometric_ == other.geometric_;
    }

private:
    std::shared_ptr<const std::vector<double>> edges_;
    bool geometric_;
};

/// The names of some categories, in order. A point's coordinate is the position of its name.
using Categories = std::shared_ptr<const std::vector<std::string>>;

/// A bin for each whole number from `first` on, which reaches half a unit to either side of it.
class IntegerAxis {
public:
    /// Past this, float64 has no room for the halves.
    static constexpr std::int64_t farthest = std::int64_t{1} << 51U;

    /// With `categories`, the numbers are positions among them. Throws InputError past `farthest`, or past
    /// the last category.
    IntegerAxis(std::int64_t first, std::uint32_t bins, Categories categories = {});

    [[nodiscard]] std::int64_t first() const { return first_; }
    [[nodiscard]] const Categories& categories() const { return categories_; }
    [[nodiscard]] const UniformAxis& spans() const { return spans_; }
    [[nodiscard]] std::uint32_t bins() const { return spans_.bins(); }
    [[nodiscard]] double edge(std::uint32_t i) const { return spans_.edge(i); }
    [[nodiscard]] double threshold(std::uint32_t i, LastBin last) const { return spans_.threshold(i, last); }
    [[nodiscard]] AxisLine line() const { return spans_.line(); }
    /// The bin's category, or its number.
    [[nodiscard]] std::string nameOf(std::uint32_t bin) const;

    bool operator==(const IntegerAxis& other) const;

private:
    std::int64_t first_;
    UniformAxis spans_;
    Categories categories_;
};

/// An axis of any kind.
struct Axis {
    /// A .segpart file numbers them in this order.
    using Kind = std::variant<UniformAxis, LowerBoundAxis, EdgesAxis, IntegerAxis>;

    Axis(const std::convertible_to<Kind> auto& rule) : kind(rule) {}

    [[nodiscard]] std::uint32_t bins() const {
        return std::visit([](const auto& rule) { return rule.bins(); }, kind);
    }
    [[nodiscard]] double threshold(std::uint32_t i, LastBin last = LastBin::Closed) const {
        return std::visit([=](const auto& rule) { return rule.threshold(i, last); }, kind);
    }
    [[nodiscard]] AxisLine line() const {
        return std::visit([](const auto& rule) { return rule.line(); }, kind);
    }

    /// False where the bins are ids, and no spans of a coordinate. Their edges then mean nothing.
    [[nodiscard]] bool hasSpans() const { return !std::holds_alternative<LowerBoundAxis>(kind); }
    /// For i in [0, bins].
    [[nodiscard]] double edge(std::uint32_t i) const { return threshold(i, LastBin::Open); }
    [[nodiscard]] std::vector<double> edges() const;
    [[nodiscard]] Interval interval() const { return {.lo = edge(0), .hi = edge(bins())}; }

    /// Null unless the bins are equally wide.
    [[nodiscard]] const UniformAxis* uniform() const {
        return integer() != nullptr ? &integer()->spans() : std::get_if<UniformAxis>(&kind);
    }
    /// Null unless each bin is one whole number, or one category.
    [[nodiscard]] const IntegerAxis* integer() const { return std::get_if<IntegerAxis>(&kind); }
    /// Null unless the bins are categories.
    [[nodiscard]] Categories categories() const {
        return integer() != nullptr ? integer()->categories() : nullptr;
    }
    [[nodiscard]] bool isLog() const {
        const auto* uneven = std::get_if<EdgesAxis>(&kind);
        return uneven != nullptr && uneven->isGeometric();
    }

    bool operator==(const Axis&) const = default;

    Kind kind;
};

} // namespace segscope
