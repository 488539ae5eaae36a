// Times both engines on points in memory and on generated samples; docs/performance.md has the figures.
// Usage: engine_bench [POINTS]

#include "core/cpu/engine.h"
#include "gpu/discovery.h"
#include "gpu/drivers/search_paths.h"
#include "gpu/engine.h"

#include <QGuiApplication>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <iostream>

namespace {

using namespace segscope;

struct Work {
    std::string_view name;
    Source source;
};

template <class T>
Source stored(std::size_t rows, const auto& adjust) {
    const Gaussian gaussian({});
    std::vector<T> x(rows);
    std::vector<T> y(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        const LatticePoint point = gaussian.sample(row);
        x[row] = static_cast<T>(adjust(gaussian.latticeX().value(point.x)));
        y[row] = static_cast<T>(adjust(gaussian.latticeY().value(point.y)));
    }
    return {std::move(x), std::move(y)};
}

/// The median of the runs after a warm-up. Each must give `expected`.
double milliseconds(std::size_t runs, const Histogram& expected, const auto& bin) {
    std::vector<double> times;
    for (std::size_t run = 0; run <= runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        const Histogram histogram = bin();
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        if (histogram != expected) {
            throw std::runtime_error("the engines disagree");
        }
    }
    std::sort(times.begin() + 1, times.end());
    return times[1 + runs / 2];
}

void benchmark(std::size_t rows) {
    const std::array works{
        Work{.name = "generated", .source = Source(Gaussian({}), rows)},
        Work{.name = "float32", .source = stored<float>(rows, std::identity())},
        Work{.name = "float64", .source = stored<double>(rows, std::identity())},
        Work{.name = "float32 on edges",
             .source = stored<float>(rows, [](double v) { return std::round(v * 32) / 32; })},
        Work{.name = "float32 in one bin", .source = stored<float>(rows, [](double) { return 0.001; })},
    };
    const auto device = gpu::openDevice({});
    std::cout << std::format("{} points; GPU: {}\n{:<20}{:>6}{:>10}{:>10}\n", rows, device->info().label(),
                             "", "bins", "CPU ms", "GPU ms");
    for (const Work& work : works) {
        for (const std::uint32_t bins : {256U, 2048U}) {
            const PlaneBinning binning(Gaussian({}).defaultRange(), Shape(bins, bins));
            const Histogram expected = cpu::bin(work.source, binning);
            const double onCpu = milliseconds(7, expected, [&] { return cpu::bin(work.source, binning); });
            const double onGpu =
                milliseconds(1, expected, [&] { return gpu::bin(*device, work.source, binning); });
            std::cout << std::format("{:<20}{:>5}²{:>10.0f}{:>10.0f}\n", work.name, bins, onCpu, onGpu)
                      << std::flush;
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        gpu::addSoftwareDrivers();
        qputenv("QT_QPA_PLATFORM", "offscreen");
        const QGuiApplication application(argc, argv);
        benchmark(argc > 1 ? static_cast<std::size_t>(std::stod(argv[1])) : 100'000'000);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
