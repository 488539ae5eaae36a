#include "tests/support/known_answers.h"

#include "core/histogram/axes_spec.h"

#include <numeric>

namespace segscope::test {
namespace {

using Counts = std::vector<std::int64_t>;

template <class T = double>
KnownAnswer alongX(std::string name, const std::vector<T>& x, Interval interval, const Counts& counts) {
    return {.name = std::move(name),
            .source = Source(x, std::vector<T>(x.size())),
            .binning = Binning({.x = interval, .y = {}}, Shape(counts.size(), 1)),
            .counts = counts};
}

KnownAnswer overDefaultRange(std::string name, const Source& source, Shape shape, const Counts& counts) {
    return {.name = std::move(name),
            .source = source,
            .binning = binningOf(planeSpec(shape), source),
            .counts = counts};
}

std::vector<double> upTo(std::size_t count) {
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// Each value is its own segment's id.
KnownAnswer ofIds(std::string name, const std::vector<double>& ids, const Counts& counts) {
    return {.name = std::move(name),
            .source = Source(ids, ids),
            .binning =
                Binning({LowerBoundAxis(upTo(counts.size() - 1), static_cast<std::uint32_t>(counts.size()))}),
            .counts = counts};
}

/// One point, read again for every row.
Source repeated(std::size_t rows) {
    Array one = arrayOf(std::vector{1.0F});
    one.values.count = rows;
    one.values.stride = 0;
    return Source({one, one});
}

} // namespace

std::vector<KnownAnswer> knownAnswers() {
    return {
        alongX("whole numbers", upTo(100), {.lo = 0, .hi = 100}, Counts(100, 1)),
        alongX("beside edges", {.999, 1, 1.001, 1.099, 1.1, 1.101}, {.lo = .9, .hi = 1.1},
               {0, 0, 0, 0, 1, 2, 0, 0, 0, 2}),
        alongX("an outlier", {2, 6, 7, 2, 3, 0, 2, 2, 6, 999}, {.lo = 0, .hi = 12}, {1, 5, 0, 2, 1, 0, 0}),
        alongX("rounded edges decide", {0.3, 0.6, 0.7}, {.lo = 0, .hi = 1}, {0, 0, 1, 0, 0, 1, 1, 0, 0, 0}),
        alongX<float>("float32 is widened", {0.3F, 0.6F, 0.7F}, {.lo = 0, .hi = 1},
                      {0, 0, 0, 1, 0, 0, 2, 0, 0, 0}),
        alongX("float64 is not narrowed", {1 - 0x1p-53, 1, 2 + 0x1p-51}, {.lo = 0, .hi = 2}, {1, 1}),
        overDefaultRange("the maximum is inside",
                         Source(std::vector{1.0, 1.1, 1.2}, std::vector{1.0, 1.1, 1.2}), {2, 2},
                         {1, 0, 0, 2}),
        overDefaultRange("one point", Source(std::vector{5.0}, std::vector{-5.0}), {3, 1}, {0, 1, 0}),
        overDefaultRange("past 2^24 in one bin", repeated(26'611'760), {1, 1}, {26'611'760}),
        ofIds("ids past int16", upTo(65'536), Counts(65'536, 1)),
        ofIds("no padding is counted", upTo(4094), Counts(4094, 1)),
        ofIds("past int8 in one bin", std::vector(300, 1.0), {0, 300, 0}),
        {.name = "one axis, of integers",
         .source = Source({arrayOf<std::int32_t>({-1, 0, 1, 2, 4, 5})}),
         .binning = Binning({UniformAxis({.lo = 0, .hi = 4}, 2)}),
         .counts = {2, 2}},
        {.name = "each axis is checked",
         .source = Source(std::vector{0.5}, std::vector{3.5}),
         .binning = Binning({.x = {.lo = 0, .hi = 2}, .y = {.lo = 0, .hi = 3}}, Shape(2, 3)),
         .counts = Counts(6, 0)},
    };
}

} // namespace segscope::test
