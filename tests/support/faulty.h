#pragma once

#include "core/diagnosis/diagnosis.h"

#include <QString>

#include <random>

namespace segscope::test {

/// Draws the inputs and parameters of a property test.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}

    std::int64_t between(std::int64_t lowest, std::int64_t highest) {
        return lowest +
               static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(highest - lowest + 1));
    }
    std::size_t below(std::size_t count) { return random_() % count; }
    double uniform() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }
    /// Roughly normal.
    double bell() { return (uniform() + uniform() + uniform() - 1.5) * 2; }
    template <class T>
    T oneOf(std::initializer_list<T> choices) {
        return std::data(choices)[below(choices.size())];
    }

private:
    std::mt19937_64 random_;
};

enum class Weights : std::uint8_t { None, Whole, Positive, Signed };

/// A segment sum or a histogram, and plain loops that make it rightly and wrongly. They share nothing with
/// the diagnosis.
struct Job {
    /// Ids that crowd towards one place; `spill` of the range lies outside the segments on each side.
    static Job ofIds(Dice& dice, std::size_t rows, std::size_t segments, Weights weights, double spill = 0);
    /// A tilted blob, on a range that cuts it if `spills`.
    static Job ofPoints(Dice& dice, std::size_t rows, Shape shape, Weights weights, bool spills = false);

    [[nodiscard]] std::size_t rows() const { return values.size(); }
    /// Each row's bin, or -1.
    [[nodiscard]] std::vector<std::int64_t> bins() const;
    /// In float32, in order, dropping the ids that are out of range.
    [[nodiscard]] std::vector<double> sum(const std::vector<std::int64_t>& bins) const;
    [[nodiscard]] std::vector<double> sum() const { return sum(bins()); }
    [[nodiscard]] diagnosis::Rows asRows() const;
    [[nodiscard]] Diagnosis diagnose(std::vector<double> observed) const;

    Shape shape{1, 1};
    bool weighted = false;
    std::vector<float> values;
    std::vector<std::int64_t> ids;
    std::optional<std::vector<float>> data; ///< where it is not `values`
    std::vector<double> x;
    std::vector<double> y;
    Range range;
};

/// "id-clamp exact + race likely", with | before another account.
[[nodiscard]] QString causesOf(const Diagnosis& diagnosis);

} // namespace segscope::test
