// Times both engines on generated samples, points in memory and a segment sum; docs/performance.md has the
// figures. Usage: engine_bench [POINTS [cpu]], where `cpu` leaves the GPU out.

#include "core/cpu/engine.h"
#include "core/cpu/operators.h"
#include "core/ops/operators.h"
#include "gpu/discovery.h"
#include "gpu/drivers/search_paths.h"
#include "gpu/engine.h"
#include "gpu/operators.h"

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
Source stored(std::size_t rows, const auto& adjust, bool weighted = false) {
    const Gaussian gaussian({});
    std::vector<T> x(rows);
    std::vector<T> y(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        const LatticePoint point = gaussian.sample(row);
        x[row] = static_cast<T>(adjust(gaussian.latticeX().value(point.x)));
        y[row] = static_cast<T>(adjust(gaussian.latticeY().value(point.y)));
    }
    if (!weighted) {
        return {std::move(x), std::move(y)};
    }
    std::vector<T> weights(y.rbegin(), y.rend());
    return {std::move(x), std::move(y), std::move(weights)};
}

/// The median of the runs after a warm-up. Each must give `expected`.
double milliseconds(std::size_t runs, const auto& expected, const auto& bin) {
    std::vector<double> times;
    for (std::size_t run = 0; run <= runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        const auto result = bin();
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        if (result != expected) {
            throw std::runtime_error("the engines disagree");
        }
    }
    std::sort(times.begin() + 1, times.end());
    return times[1 + runs / 2];
}

ops::Operation segmentSum(std::size_t rows) {
    std::vector<float> data(rows);
    std::vector<std::int32_t> ids(rows);
    const Gaussian gaussian({});
    for (std::size_t row = 0; row < rows; ++row) {
        const LatticePoint point = gaussian.sample(row);
        data[row] = static_cast<float>(gaussian.latticeX().value(point.x));
        ids[row] = point.y & 0xffff;
    }
    return ops::findOperator("unsorted-segment-sum")
        .plan({.data = Array::holding(std::move(data), {rows}),
               .ids = Array::holding(std::move(ids), {rows}),
               .segments = 65'536});
}

void timeBoth(std::string_view name, std::uint32_t side, const gpu::Device* device, const auto& onCpu,
              const auto& onGpu) {
    const auto expected = onCpu();
    const double cpuTime = milliseconds(7, expected, onCpu);
    std::cout << std::format("{:<20}{:>5}²{:>10.0f}{:>10}\n", name, side, cpuTime,
                             device != nullptr ? std::format("{:.0f}", milliseconds(1, expected, onGpu)) : "")
              << std::flush;
}

void benchmark(std::size_t rows, bool withGpu) {
    const std::array works{
        Work{.name = "generated", .source = Source(Gaussian({}), rows)},
        Work{.name = "float32", .source = stored<float>(rows, std::identity())},
        Work{.name = "float64", .source = stored<double>(rows, std::identity())},
        Work{.name = "float32 sum", .source = stored<float>(rows, std::identity(), true)},
        Work{.name = "float64 sum", .source = stored<double>(rows, std::identity(), true)},
        Work{.name = "float32 on edges",
             .source = stored<float>(rows, [](double v) { return std::round(v * 32) / 32; })},
        Work{.name = "float32 in one bin", .source = stored<float>(rows, [](double) { return 0.001; })},
    };
    const auto device = withGpu ? gpu::openDevice({}) : nullptr;
    std::cout << std::format("{} points; GPU: {}\n{:<20}{:>6}{:>10}{:>10}\n", rows,
                             device ? device->info().label() : "none", "", "bins", "CPU ms", "GPU ms");
    for (const Work& work : works) {
        for (const std::uint32_t bins : {256U, 2048U}) {
            const PlaneBinning binning(Gaussian({}).defaultRange(), Shape(bins, bins));
            timeBoth(
                work.name, bins, device.get(), [&] { return cpu::bin(work.source, binning); },
                [&] { return gpu::bin(*device, work.source, binning); });
        }
    }
    const ops::Operation operation = segmentSum(rows);
    timeBoth(
        "float32 segment sum", 256, device.get(), [&] { return cpu::run(operation); },
        [&] { return gpu::run(*device, operation); });
}

} // namespace

int main(int argc, char** argv) {
    try {
        gpu::addSoftwareDrivers();
        qputenv("QT_QPA_PLATFORM", "offscreen");
        const QGuiApplication application(argc, argv);
        benchmark(argc > 1 ? static_cast<std::size_t>(std::stod(argv[1])) : 100'000'000, argc < 3);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
