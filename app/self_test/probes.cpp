#include "app/self_test/probes.h"

#include "app/run/scenario.h"
#include "core/probe/awkward.h"

#include <cmath>
#include <limits>

namespace segscope {
namespace {

/// Stretched, tilted and off centre, because a round blob hides a transpose or a flip.
GeneratedSpec tilted(std::uint64_t samples) {
    return {.gaussian = {.seed = samples, .mean = {3, -1}, .sigma = {2, 0.5}, .rho = -0.6},
            .samples = samples};
}

/// A range that leaves samples of `tilted` outside on all four sides.
AxesSpec cropped(Shape shape) {
    return planeSpec(shape, Range{.x = {.lo = -2, .hi = 6}, .y = {.lo = -2, .hi = 0.3}});
}

/// Every value on x with every value on y.
template <class T>
Source crossed(const std::vector<T>& xs, const std::vector<T>& ys) {
    std::vector<T> x;
    std::vector<T> y;
    for (const T value : xs) {
        x.insert(x.end(), ys.size(), value);
        y.insert(y.end(), ys.begin(), ys.end());
    }
    return {std::move(x), std::move(y)};
}

template <class T>
std::vector<T> aroundEdges(const Axis& axis) {
    constexpr T infinity = std::numeric_limits<T>::infinity();
    std::vector<T> values;
    for (std::uint32_t i = 0; i <= axis.bins(); ++i) {
        auto below = static_cast<T>(axis.edge(i));
        T above = below;
        values.push_back(below);
        for (int ulp = 0; ulp < 2; ++ulp) {
            below = std::nextafter(below, -infinity);
            above = std::nextafter(above, infinity);
            values.insert(values.end(), {below, above});
        }
    }
    return values;
}

template <class T>
std::vector<Request> onEveryEdge() {
    std::vector<Request> requests;
    for (const Range range : {Range{.x = {.lo = 0, .hi = 1}, .y = {.lo = -7, .hi = 0.3}},
                              Range{.x = {.lo = 1e6, .hi = 1e6 + 0.7}, .y = {.lo = -3e-39, .hi = 5e-39}}}) {
        requests.push_back({.source = crossed(aroundEdges<T>(UniformAxis(range.x, 100)),
                                              aroundEdges<T>(UniformAxis(range.y, 37))),
                            .grid = planeSpec({100, 37}, range)});
    }
    const std::vector<Axis> uneven{EdgesAxis::geometric({.lo = 1e-40, .hi = 7e5}, 90),
                                   EdgesAxis({-3, -0.1, 0, 0, 1e-9, 0.3, 40})};
    requests.push_back(
        {.source = crossed(aroundEdges<T>(uneven[0]), aroundEdges<T>(uneven[1])), .grid = Binning(uneven)});
    return requests;
}

template <class T>
Request specialValues() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values;
    for (const T value : {Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::min(),
                          Limits::denorm_min(), T{0}, T{0.5}, T{1}}) {
        values.insert(values.end(), {value, -value});
    }
    return {.source = crossed(values, values),
            .grid = planeSpec({2, 4}, Range{.x = {.lo = -1, .hi = 1}, .y = {.lo = 0, .hi = 1}})};
}

std::vector<Request> noSamples() {
    return {{.source = tilted(0)}, {.source = crossed<double>({}, {})}};
}

std::vector<Request> oneSample() {
    return {{.source = tilted(1)}, {.source = crossed<float>({1}, {2})}};
}

std::vector<Request> everyRemainder() {
    // Every remainder of a workgroup's lanes, on both sides of the end of a locating group's rows.
    constexpr std::uint32_t groupRows = gpu::groupSize * gpu::shaders::locateLattice.turns;
    const AxesSpec roomy = planeSpec({5, 3}, Range{.x = {.lo = -20, .hi = 20}, .y = {.lo = -5, .hi = 5}});
    std::vector<Request> requests;
    for (std::uint32_t rows = groupRows - gpu::groupSize / 2; rows < groupRows + gpu::groupSize / 2; ++rows) {
        const std::array<SourceSpec, 3> sources{tilted(rows), crossed(std::vector(rows, 1.0F), {2}),
                                                crossed(std::vector(rows, 1.0), {2})};
        requests.push_back({.source = sources[rows % sources.size()], .grid = roomy});
    }
    return requests;
}

std::vector<Request> oneBin() {
    return {{.source = crossed(std::vector(600, 0.25F), std::vector(500, -3.0F))}};
}

std::vector<Request> notFinite() {
    return {specialValues<float>(), specialValues<double>()};
}

std::vector<Request> nonSquare() {
    return {{.source = tilted(50'000), .grid = cropped({300, 7})},
            {.source = tilted(50'001), .grid = cropped({1, 1000})},
            {.source = tilted(50'002), .grid = cropped({1000, 1})},
            {.source = Source({arrayOf(aroundEdges<float>(UniformAxis{{.lo = -2, .hi = 6}, 999}))}),
             .grid = cropped({999, 1})}};
}

std::vector<Request> lowerBound() {
    return {{.source = GeneratedSpec{.gaussian = {}, .samples = 200'000},
             .grid = findScenario("short-data").request().grid}};
}

std::vector<Request> manyDispatches() {
    const gpu::Limits limits{.groups = 3, .batchRows = 20'001, .dispatchRows = 20'001};
    std::vector<Request> requests{{.source = tilted(100'000), .grid = cropped({64, 48})},
                                  onEveryEdge<double>().front()};
    for (Request& request : requests) {
        request.limits = limits;
    }
    return requests;
}

std::vector<Request> manyBuffers() {
    return {{.source = tilted(5'000), .grid = cropped({700, 3}), .limits = {.bufferBytes = 4096}}};
}

std::vector<Request> manyWorkgroups() {
    constexpr std::size_t rows = std::size_t{65'536} * gpu::groupSize;
    return {{.source = tilted(rows), .limits = {.batchRows = rows}}};
}

template <class T>
std::vector<Request> weighted() {
    constexpr std::size_t rows = 2000;
    const Gaussian gaussian(tilted(rows).gaussian);
    std::vector<T> x(rows);
    std::vector<T> y(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        x[row] = static_cast<T>(gaussian.latticeX().value(gaussian.sample(row).x));
        y[row] = static_cast<T>(gaussian.latticeY().value(gaussian.sample(row).y));
    }
    std::vector<Request> requests;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        std::vector<T> weights(rows);
        std::ranges::copy(ops::awkwardArray(elementTypeOf<T>(), {rows}, seed).bytes(),
                          std::as_writable_bytes(std::span(weights)).begin());
        requests.push_back({.source = Source(x, y, weights),
                            .grid = cropped({7, 5}),
                            .reduce = exactReduceNames[seed % exactReduceNames.size()].value});
    }
    return requests;
}

constexpr std::array table{
    Probe{.name = "no samples", .requests = noSamples},
    Probe{.name = "one sample", .requests = oneSample},
    Probe{.name = "every workgroup remainder", .requests = everyRemainder},
    Probe{.name = "all in one bin", .requests = oneBin},
    Probe{.name = "float32 values on every edge", .requests = onEveryEdge<float>},
    Probe{.name = "float64 values on every edge", .requests = onEveryEdge<double>},
    Probe{.name = "NaN, infinities, zeros and denormals", .requests = notFinite},
    Probe{.name = "non-square grids", .requests = nonSquare},
    Probe{.name = "ids by lower bound", .requests = lowerBound},
    Probe{.name = "more than one dispatch and batch", .requests = manyDispatches},
    Probe{.name = "a grid in more than one buffer", .requests = manyBuffers},
    Probe{.name = "more than 65,535 workgroups", .requests = manyWorkgroups},
    Probe{.name = "float32 weights, with every reduction", .requests = weighted<float>},
    Probe{.name = "float64 weights, with every reduction", .requests = weighted<double>},
};

} // namespace

std::span<const Probe> probes() {
    return table;
}

} // namespace segscope
