#include "tests/support/random_case.h"

#include "core/probe/awkward.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace segscope::test {
namespace {

class Maker {
public:
    explicit Maker(std::uint64_t seed) : random_(seed) {}

    Case make() {
        const Range range{.x = interval(), .y = interval()};
        const Binning binning(range, Shape{1 + below(below(4) == 0 ? 3000 : 40), 1 + below(40)});
        const std::vector<Axis> axes = binning.spanAxes();
        const std::size_t rows = below(5000);
        Source source = below(3) == 0 ? generated(range, rows) : stored(axes, rows);
        const std::uint64_t kind = below(7);
        if (kind >= 5) {
            return {.source = std::move(source),
                    .binning = Binning({uneven(axes[0]), kind == 5 ? axes[1] : uneven(axes[1])})};
        }
        if (kind != 0) {
            return {.source = std::move(source), .binning = kind == 1 ? Binning({axes[0]}) : binning};
        }

        std::vector<double> edges(1 + below(axes[0].bins()));
        const bool even = below(2) == 0;
        for (std::uint32_t i = 0; i < edges.size(); ++i) {
            edges[i] = axes[0].edge(even ? i : static_cast<std::uint32_t>(below(axes[0].bins())));
        }
        std::ranges::sort(edges);
        const LowerBoundAxis ids(edges, static_cast<std::uint32_t>(edges.size() + 1));
        return {.source = std::move(source),
                .binning = below(4) == 0 ? Binning({ids, axes[1]}) : Binning({ids})};
    }

private:
    std::uint64_t below(std::uint64_t count) { return random_() % count; }
    double uniform(double lo, double hi) {
        return std::lerp(lo, hi, static_cast<double>(random_() >> 11U) * 0x1p-53);
    }
    double oneOf(std::initializer_list<double> values) { return std::data(values)[below(values.size())]; }

    Interval interval() {
        const double scale = oneOf({1, 1, 1, 1e3, 1e-3, 1e-42, 1e38, 1e-280, 1e300});
        const double lo = scale * oneOf({0, -1, uniform(-3, 3), uniform(-3, 3)});
        return {.lo = lo, .hi = lo + scale * uniform(1, 5) * oneOf({1, 1, 1, 1e-3, 1e-7, 1e-15})};
    }

    /// With some of the axis's own edges, on which the points crowd; or with geometric ones.
    Axis uneven(const Axis& axis) {
        if (axis.interval().lo > 0 && below(2) == 0) {
            return EdgesAxis::geometric(axis.interval(), axis.bins());
        }
        std::vector edges{axis.interval().lo, axis.interval().hi};
        std::generate_n(std::back_inserter(edges), below(axis.bins()),
                        [&] { return axis.edge(static_cast<std::uint32_t>(below(axis.bins()))); });
        std::ranges::sort(edges);
        return EdgesAxis(edges);
    }

    Source generated(Range range, std::size_t rows) {
        GaussianParameters parameters{.seed = random_(), .rho = oneOf({0, uniform(-0.999, 0.999)})};
        for (const std::size_t axis : {0U, 1U}) {
            const Interval around = axis == 0 ? range.x : range.y;
            parameters.mean[axis] = uniform(around.lo, around.hi);
            parameters.sigma[axis] = (around.hi - around.lo) * oneOf({0.3, 0.3, 1e-3, 1e-9, 20});
        }
        return {Gaussian(parameters), rows};
    }

    template <class T>
    T value(const Axis& axis) {
        using Limits = std::numeric_limits<T>;
        const auto narrow = [](double wide) {
            return static_cast<T>(std::clamp<double>(wide, Limits::lowest(), Limits::max()));
        };
        const std::uint64_t kind = below(20);
        if (kind == 0) {
            const std::array special{Limits::quiet_NaN(), Limits::infinity(), Limits::max(),
                                     Limits::denorm_min(), T{0}};
            const T magnitude = special[below(special.size())];
            return below(2) == 0 ? magnitude : -magnitude;
        }
        if (kind < 12) {
            const double length = axis.interval().hi - axis.interval().lo;
            return narrow(axis.interval().lo + length * uniform(-0.1, 1.1));
        }
        T near = narrow(axis.edge(static_cast<std::uint32_t>(below(axis.bins() + 1))));
        const T towards = below(2) == 0 ? Limits::lowest() : Limits::max();
        for (std::uint64_t ulps = below(4); ulps > 0; --ulps) {
            near = std::nextafter(near, towards);
        }
        return near;
    }

    /// In a buffer of exactly their size, so that the sanitizer sees any read past it.
    template <class T>
    Source stored(const std::vector<Axis>& axes, std::size_t rows) {
        if (rows == 0) {
            return {std::vector<T>{}, std::vector<T>{}};
        }
        const std::size_t stride = 1 + below(3);
        const std::size_t offsetY = stride == 1 ? rows : stride - 1;
        std::vector<T> values(rows * std::max<std::size_t>(stride, 2));
        for (std::size_t row = 0; row < rows; ++row) {
            values[row * stride] = value<T>(axes[0]);
            values[row * stride + offsetY] = value<T>(axes[1]);
        }
        // Fewer rows with weights, since the oracle is slow to sum.
        const bool weighted = below(3) == 0;
        const std::size_t used =
            weighted ? std::min<std::size_t>(rows, axes[0].bins() * axes[1].bins() < 100 ? 3000 : 200) : rows;
        const Array all = Array::holding(std::move(values), {rows * std::max<std::size_t>(stride, 2)});
        const auto column = [&](std::size_t offset) {
            Array array = all;
            array.values = {.data = all.values.address(offset, sizeof(T)),
                            .count = used,
                            .type = all.values.type,
                            .stride = static_cast<std::ptrdiff_t>(stride)};
            if (below(6) == 0) {
                array.values.data = array.values.address(used - 1, sizeof(T));
                array.values.stride = -array.values.stride;
            }
            return below(8) == 0 ? arrayOf(numbersOf<double>(array.values)) : array;
        };
        const std::vector coordinates{column(0), column(offsetY)};
        if (!weighted) {
            return Source(coordinates);
        }
        const ElementType type =
            below(2) == 0 ? elementTypeOf<T>() : static_cast<ElementType>(below(elementFormats.size()));
        return Source(coordinates, ops::awkwardArray(type, {used}, random_()))
            .reducedBy(exactReduceNames[below(exactReduceNames.size())].value);
    }

    Source stored(const std::vector<Axis>& axes, std::size_t rows) {
        return below(2) == 0 ? stored<float>(axes, rows) : stored<double>(axes, rows);
    }

    std::mt19937_64 random_;
};

} // namespace

Case randomCase(std::uint64_t seed) {
    return Maker(seed).make();
}

} // namespace segscope::test
