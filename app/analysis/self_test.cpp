#include "app/analysis/self_test.h"

#include "app/analysis/op_checks.h"
#include "app/analysis/probes.h"
#include "app/analysis/scenario.h"
#include "app/analysis/wording.h"
#include "core/oracle.h"
#include "core/text.h"
#include "gpu/engine.h"
#include "gpu/error.h"

#include <chrono>
#include <format>

namespace segscope {
namespace {

/// Past this the oracle would take seconds. The CPU engine, which it has judged on the rest, stands in.
constexpr std::uint64_t maxOracleRows = 1'000'000;

std::string tryProbe(Analyzer& analyzer, const Probe& probe, const gpu::DeviceChoice& device,
                     const gpu::Kernel& kernel) {
    for (Request request : probe.requests()) {
        request.device = device;
        request.kernel = &kernel;
        const Result result = analyzer.run(request);
        const Source source = analyzer.pointsOf(request);
        if (source.rows() <= maxOracleRows &&
            result.primary().histogram != binByOracle(source, result.binning)) {
            return std::format("The CPU engine is wrong on {}", counted(source.rows(), "row"));
        }
        if (result.verdict() != Verdict::Match) {
            return headline(result);
        }
    }
    return {};
}

std::string trySameSamples(gpu::Device& device) {
    // From an odd index, and across the carry in Philox's counter.
    const GeneratedChunk samples{.gaussian = Gaussian({.seed = 0x0123'4567'89ab'cdef, .rho = -0.3}),
                                 .first = (std::uint64_t{1} << 33U) - 100'001,
                                 .rows = 250'000};
    const std::vector<LatticePoint> made = gpu::generate(device, samples);
    for (std::size_t row = 0; row < samples.rows; ++row) {
        if (made[row] != samples.gaussian.sample(samples.first + row)) {
            return std::format("Sample {} differs from the CPU's", grouped(samples.first + row));
        }
    }
    return {};
}

/// Billions of rows would take minutes on a software driver, so each row here counts for billions.
std::string tryCarry(gpu::Device& device) {
    static constexpr std::uint32_t weight = 3'000'000'019;
    const gpu::Kernel heavy{.name = {}, .summary = {}, .launch = [](const gpu::Batch& batch) {
                                return gpu::Launch{.rows = batch.rows,
                                                   .data = std::vector(batch.rows, weight)};
                            }};
    const Source source(Gaussian({}), 100'000);
    const PlaneBinning binning(source.defaultRange(), Shape(3, 2));
    Grid expected = binByOracle(source, binning).grid;
    for (std::int64_t& count : expected.counts()) {
        count *= weight;
    }
    return gpu::bin(device, source, binning, heavy).grid == expected
               ? ""
               : "A carry between a bin's words went wrong";
}

std::string tryCatchingFault(Analyzer& analyzer, const gpu::DeviceChoice& device) {
    Request request = findScenario("short-data").request();
    request.device = device;
    const Result result = analyzer.run(request);
    if (result.verdict() != Verdict::Mismatch) {
        return "The faulty kernel went unnoticed";
    }
    const Source prefix(Gaussian(std::get<GeneratedSpec>(request.source).gaussian),
                        shapeOf(result.binning).bins());
    return result.observed && result.observed->histogram.grid == binByOracle(prefix, result.binning).grid
               ? ""
               : "The faulty kernel lost other rows than it should";
}

} // namespace

void runSelfTest(Analyzer& analyzer, const gpu::DeviceChoice& device, const gpu::Kernel& kernel,
                 const std::function<void(const Check&)>& report) {
    const auto check = [&](std::string_view name, const std::function<std::string()>& failure) {
        const auto start = std::chrono::steady_clock::now();
        Check outcome{.name = std::string(name), .failure = {}};
        try {
            outcome.failure = failure();
        } catch (const gpu::GpuError& error) {
            outcome.failure = error.what();
        }
        outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        report(outcome);
    };
    const auto onDevice = [&](std::string (*attempt)(gpu::Device&)) {
        std::string failure;
        analyzer.withDevice(device, [&](gpu::Device& open) { failure = attempt(open); });
        return failure;
    };

    check("the same samples as the CPU", [&] { return onDevice(trySameSamples); });
    for (const Probe& probe : probes()) {
        check(probe.name, [&] { return tryProbe(analyzer, probe, device, kernel); });
    }
    check("more than 2^32 in a bin", [&] { return onDevice(tryCarry); });
    check("sums that floats get wrong", [&] { return tryKnownSums(analyzer, device); });
    for (const ops::Operator& op : ops::operators()) {
        check(op.name, [&] { return tryOperator(analyzer, device, op); });
    }
    check("the short-data fault is caught", [&] { return tryCatchingFault(analyzer, device); });
}

} // namespace segscope
