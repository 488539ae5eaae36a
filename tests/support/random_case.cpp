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
        const PlaneBinning plane(range, Shape{1 + below(below(4) == 0 ? 3000 : 40), 1 + below(40)});
        const std::size_t rows = below(5000);
        Source source = below(3) == 0 ? generated(range, rows) : stored(plane, rows);
        if (below(5) != 0) {
            return {.source = std::move(source), .binning = plane};
        }
        std::vector<double> edges(1 + below(plane.x.bins()));
        const bool even = below(2) == 0;
        for (std::uint32_t i = 0; i < edges.size(); ++i) {
            edges[i] = plane.x.edge(even ? i : static_cast<std::uint32_t>(below(plane.x.bins())));
        }
        std::ranges::sort(edges);
        return {.source = std::move(source), .binning = LowerBoundBinning(edges, Shape(edges.size() + 1, 1))};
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
    Source stored(const PlaneBinning& plane, std::size_t rows) {
        if (rows == 0) {
            return {std::vector<T>{}, std::vector<T>{}};
        }
        const std::size_t stride = 1 + below(3);
        const std::size_t offsetY = stride == 1 ? rows : stride - 1;
        const auto values = std::make_shared<std::vector<T>>(rows * std::max<std::size_t>(stride, 2));
        for (std::size_t row = 0; row < rows; ++row) {
            (*values)[row * stride] = value<T>(plane.x);
            (*values)[row * stride + offsetY] = value<T>(plane.y);
        }
        StoredChunk<T> points{{values->data(), stride}, {values->data() + offsetY, stride}, rows};
        if (below(3) != 0) {
            return {points, values};
        }
        // Fewer rows, since the oracle is slow to sum.
        points.rows = std::min<std::size_t>(rows, plane.shape().bins() < 100 ? 3000 : 200);
        const Array weights = ops::awkwardArray(elementTypeOf<T>(), {points.rows}, random_());
        points.weight = Column<T>{reinterpret_cast<const T*>(weights.values.data)};
        const auto owner = std::make_shared<std::pair<std::shared_ptr<void>, Array>>(values, weights);
        return Source(points, owner).reducedBy(reduceNames[below(reduceNames.size())].reduce);
    }

    Source stored(const PlaneBinning& plane, std::size_t rows) {
        return below(2) == 0 ? stored<float>(plane, rows) : stored<double>(plane, rows);
    }

    std::mt19937_64 random_;
};

} // namespace

Case randomCase(std::uint64_t seed) {
    return Maker(seed).make();
}

} // namespace segscope::test
