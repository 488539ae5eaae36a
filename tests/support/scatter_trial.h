#pragma once

#include "core/analysis/result.h"
#include "tests/support/faulty.h"

namespace segscope::test {

enum class Spread : std::uint8_t { Even, Skewed, Sorted };

/// In which a loop adds each bin's values.
enum class Order : std::uint8_t { Given, Shuffled, Reversed, Pairwise, Lanes, Ascending, BySize };

struct Setting {
    std::size_t rows = 25'000;
    std::size_t segments = 750;
    std::size_t width = 1;
    Spread spread = Spread::Even;
    Weights weights = Weights::Signed;
    Precision type = precisions::float32;
    std::optional<FloatType> accumulator{};
    Reduce reduce = Reduce::Sum;

    /// One of many shapes, types and sizes, none of which an honest loop saturates in.
    [[nodiscard]] static Setting random(Dice& dice);
    [[nodiscard]] std::string name() const;
};

/// What a kernel can know of one value.
struct Item {
    std::size_t row;
    std::size_t column;
    std::size_t id;
    std::size_t place;  ///< among the rows of its segment
    std::size_t length; ///< of that segment
    double value;
};

/// A scatter, and a plain loop that runs it rightly or wrongly. It shares nothing with the diagnosis.
struct Trial {
    Trial(Dice& dice, const Setting& given);

    [[nodiscard]] Item item(std::size_t position) const;
    /// `times` tells how often each value is added; by default, once.
    [[nodiscard]] std::vector<double> run(std::span<const int> times = {},
                                          Order order = Order::Shuffled) const;
    [[nodiscard]] Result audit(const std::vector<double>& observed, Tolerance tolerance = {}) const;

    Setting setting;
    std::vector<std::int64_t> ids;
    std::vector<double> data;
    std::vector<std::size_t> places;
    std::vector<std::size_t> lengths;
};

} // namespace segscope::test
