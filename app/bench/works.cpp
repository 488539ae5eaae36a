#include "app/bench/bench.h"
#include "core/cpu/blocks.h"
#include "core/cpu/generate.h"
#include "core/scatter/operators.h"

#include <cmath>

namespace segscope {
namespace {

using Work = std::variant<Source, ops::Operation>;

/// Two columns of standard normals, as `adjust` leaves them.
template <class T>
std::array<std::vector<T>, 2> normalColumns(std::size_t rows, std::uint64_t seed, double (*adjust)(double)) {
    std::array columns{largeVector<T>(rows), largeVector<T>(rows)};
    const Gaussian gaussian({.seed = seed});
    cpu::forEachBlock(rows, 0, {}, ignoreProgress, [&](std::size_t first, std::size_t count) {
        std::array<cpu::Block<std::int32_t>, 2> steps;
        cpu::generateBlock(gaussian, first, steps[0], steps[1]);
        for (std::size_t i = 0; i < 2 * count; ++i) {
            columns[i % 2][first + i / 2] = static_cast<T>(adjust(Lattice{}.value(steps[i % 2][i / 2])));
        }
    });
    return columns;
}

double asItIs(double value) {
    return value;
}

/// A lattice's values have few bits, and measurements use them all.
double withEveryBit(double value) {
    return value / 0.9;
}

/// Of both usual grids, on ± 4.
double onAnEdge(double value) {
    return std::round(value * 32) / 32;
}

double inOneBin(double /*value*/) {
    return 0.001;
}

template <class T, double (*Adjust)(double), bool Weighted = false>
Work storedPoints(std::size_t rows) {
    auto [x, y] = normalColumns<T>(rows, 0, Adjust);
    return Source(std::move(x), std::move(y),
                  Weighted ? std::optional(std::move(normalColumns<T>(rows, 1, withEveryBit)[0]))
                           : std::nullopt);
}

Work generatedPoints(std::size_t rows) {
    return Source(Gaussian({}), rows);
}

template <Reduce By>
Work segmentRows(std::size_t rows) {
    constexpr std::uint32_t segments = 65'536;
    std::vector<std::int32_t> ids = largeVector<std::int32_t>(rows);
    std::ranges::generate(ids, [state = std::uint64_t{1}]() mutable {
        state = state * 6'364'136'223'846'793'005U + 1;
        return static_cast<std::int32_t>(state >> 48U);
    });
    return ops::findOperator(By == Reduce::Max ? "unsorted-segment-max" : "unsorted-segment-sum")
        .plan({.data = arrayOf(std::move(normalColumns<float>(rows, 1, withEveryBit)[0])),
               .ids = arrayOf(std::move(ids)),
               .segments = segments});
}

constexpr auto works = std::to_array<BenchWork>({
    {"generated", generatedPoints},
    {"float32", storedPoints<float, asItIs>},
    {"float64", storedPoints<double, asItIs>},
    {"on-edges", storedPoints<float, onAnEdge>},
    {"one-bin", storedPoints<float, inOneBin>},
    {"float32-sum", storedPoints<float, asItIs, true>},
    {"float64-sum", storedPoints<double, asItIs, true>},
    {"one-bin-sum", storedPoints<float, inOneBin, true>},
    {"segment-sum", segmentRows<Reduce::Sum>},
    {"segment-max", segmentRows<Reduce::Max>},
});

} // namespace

std::span<const BenchWork> benchWorks() {
    return works;
}

} // namespace segscope
