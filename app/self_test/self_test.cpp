#include "app/self_test/self_test.h"

#include "app/run/scenario.h"
#include "app/run/wording.h"
#include "app/self_test/op_checks.h"
#include "app/self_test/probes.h"
#include "core/histogram/cells.h"
#include "core/histogram/oracle.h"
#include "core/support/text.h"
#include "gpu/device/error.h"
#include "gpu/engine/engine.h"
#include "gpu/engine/fused.h"

#include <format>

namespace segscope {
namespace {

/// Past this the oracle would take seconds. The CPU engine, which it has judged on the rest, stands in.
constexpr std::uint64_t maxOracleRows = 1'000'000;

/// The fused ones run on kept points, so the second finds them on the device.
std::string tryVariants(gpu::Device& device, const HistogramProblem& problem, const RunResult& result) {
    const Source& source = problem.points;
    const Binning& binning = problem.binning;
    for (const gpu::Variant variant : gpu::variantsFor(device, source, binning, planCells(source, binning),
                                                       device.limits(result.request.limits))) {
        gpu::Limits limits = result.request.limits;
        limits.variant = variant;
        limits.keptBytes = std::size_t{1} << 20U;
        if (gpu::bin(device, source, binning, gpu::exactKernel(), ignoreProgress, limits) !=
            result.primary().answer) {
            return std::format("The {} variant is wrong on {}", gpu::nameOf(variant),
                               counted(source.rows(), "row"));
        }
    }
    return {};
}

void tryProbe(Analyzer& analyzer, const Probe& probe, const gpu::DeviceChoice& device,
              const gpu::Kernel& kernel, Check& check) {
    for (Request request : probe.requests()) {
        request.device = device;
        request.subject = &kernel;
        const RunResult result = analyzer.run(request);
        const auto& problem =
            std::get<HistogramProblem>(result.problem.value()); // NOLINT(bugprone-unchecked-optional-access)
        const Source& source = problem.points;
        if (source.rows() <= maxOracleRows &&
            result.primary().answer != binByOracle(source, problem.binning)) {
            check.failure = std::format("The CPU engine is wrong on {}", counted(source.rows(), "row"));
            return;
        }
        if (result.verdict() != Verdict::Match) {
            check.failure = headline(result);
            check.findings = result.diagnosis.findings;
            return;
        }
        if (&kernel == &gpu::exactKernel()) {
            analyzer.withDevice(
                device, [&](gpu::Device& open) { check.failure = tryVariants(open, problem, result); });
            if (!check.failure.empty()) {
                return;
            }
        }
    }
}

std::string trySamplesOf(const GaussianParameters& parameters, gpu::Device& device) {
    // From an odd index, and across the carry in Philox's counter.
    const GeneratedChunk samples{
        .gaussian = Gaussian(parameters), .first = (std::uint64_t{1} << 33U) - 100'001, .rows = 250'000};
    const std::vector<LatticePoint> made = gpu::generate(device, samples);
    for (std::size_t row = 0; row < samples.rows; ++row) {
        if (made[row] != samples.gaussian.sample(samples.first + row)) {
            return std::format("Sample {} differs from the CPU's", grouped(samples.first + row));
        }
    }
    return {};
}

std::string trySameSamples(gpu::Device& device) {
    GaussianParameters parameters{.seed = 0x0123'4567'89ab'cdef, .rho = -0.3};
    const std::string failure = trySamplesOf(parameters, device);
    parameters.others = {{.mean = {-40, 3}, .sigma = {9, 0.01}, .rho = 0.9, .weight = 0.2}, {.weight = 3}};
    return failure.empty() ? trySamplesOf(parameters, device) : failure;
}

/// Billions of rows would take minutes on a software driver, so each row here counts for billions.
std::string tryCarry(gpu::Device& device) {
    static constexpr std::uint32_t weight = 3'000'000'019;
    const gpu::Kernel heavy{.name = {}, .summary = {}, .launch = [](const gpu::Batch& batch) {
                                return gpu::Launch{.rows = batch.rows,
                                                   .data = std::vector(batch.rows, weight)};
                            }};
    const Source source(Gaussian({}), 100'000);
    const Binning binning = binningOf(planeSpec({3, 2}), source);
    return std::ranges::equal(gpu::bin(device, source, binning, heavy).rowCounts(),
                              binByOracle(source, binning).rowCounts(), {}, {},
                              [](std::int64_t count) { return count * weight; })
               ? ""
               : "A carry between a bin's words went wrong";
}

/// The diagnosis is not told which kernel ran, so its naming the fault vouches for both.
void tryScenario(Analyzer& analyzer, const Scenario& scenario, const gpu::DeviceChoice& device,
                 Check& check) {
    Request request = scenario.request();
    request.device = device;
    const std::vector<Finding> findings = analyzer.run(request).diagnosis.findings;
    const bool race = scenario.name == nameOf(Cause::Race);
    if (findings.empty()) {
        (race ? check.note : check.failure) = race ? "not provoked" : "The faulty kernel went unnoticed";
    } else if (nameOf(findings.front().cause) != scenario.kernel ||
               (!race && findings.front().confidence != Confidence::Exact)) {
        check.failure = "The faulty kernel left other traces than it should";
        check.findings = findings;
    }
}

} // namespace

void runCheck(std::string_view name, const std::function<void(Check&)>& attempt, const CheckSink& report) {
    const Stopwatch watch;
    Check check{.name = std::string(name)};
    try {
        attempt(check);
    } catch (const gpu::UnsupportedShader&) {
        throw; // no failure: the device is not tested
    } catch (const gpu::GpuError& error) {
        check.failure = error.what();
    }
    check.seconds = watch.seconds();
    report(check);
}

void runSelfTest(Analyzer& analyzer, const gpu::DeviceChoice& device, const gpu::Kernel& kernel,
                 const CheckSink& report) {
    const auto onDevice = [&](std::string (*attempt)(gpu::Device&)) {
        return [&, attempt](Check& check) {
            analyzer.withDevice(device, [&](gpu::Device& open) { check.failure = attempt(open); });
        };
    };
    runCheck("the same samples as the CPU", onDevice(trySameSamples), report);
    for (const Probe& probe : probes()) {
        runCheck(probe.name, [&](Check& check) { tryProbe(analyzer, probe, device, kernel, check); }, report);
    }
    runCheck("more than 2^32 in a bin", onDevice(tryCarry), report);
    runCheck(
        "sums that floats get wrong", [&](Check& check) { check.failure = tryKnownSums(analyzer, device); },
        report);
    for (const ops::Operator& op : ops::operators()) {
        runCheck(op.name, [&](Check& check) { check.failure = tryOperator(analyzer, device, op); }, report);
    }
    for (const Scenario& scenario : scenarios()) {
        runCheck(
            std::format("the {} fault is caught", scenario.name),
            [&](Check& check) { tryScenario(analyzer, scenario, device, check); }, report);
    }
}

} // namespace segscope
