#include "app/bench/bench.h"

#include "core/cpu/blocks.h"
#include "core/cpu/engine.h"
#include "core/cpu/generate.h"
#include "core/histogram/oracle.h"
#include "core/scatter/operators.h"
#include "core/scatter/oracle.h"

#include "core/histogram/cells.h"
#include "gpu/engine/engine.h"
#include "gpu/engine/fused.h"

#include <atomic>
#include <format>

namespace segscope {
namespace {

/// Enough for sums to take the same path as the whole input's.
std::size_t judgedRows(std::size_t sums) {
    return 50'000 + sums / 4;
}

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

ops::Operation firstRowsOf(ops::Operation operation) {
    Array& ids = std::get<ops::Scatter>(operation.step).map.indices;
    const std::size_t width = std::get<ops::Scatter>(operation.step).map.width;
    ids.values.count = std::min(ids.values.count, judgedRows(elementCount(operation.resultShape)));
    ids.shape = {ids.values.count};
    operation.data.values.count = ids.values.count * width;
    operation.data.shape = {ids.values.count, width};
    return operation;
}

/// Whether the last sample of each block is right.
bool generateAlone(const GeneratedChunk& samples) {
    std::atomic<bool> right = true;
    cpu::forEachBlock(samples.rows, 0, {}, ignoreProgress, [&](std::size_t first, std::size_t rows) {
        cpu::Block<std::int32_t> x;
        cpu::Block<std::int32_t> y;
        cpu::generateBlock(samples.gaussian, first, x, y);
        if (samples.gaussian.sample(first + rows - 1) != LatticePoint{.x = x[rows - 1], .y = y[rows - 1]}) {
            right = false;
        }
    });
    return right;
}

class Bench {
public:
    Bench(Analyzer& analyzer, const BenchRequest& bench, const std::function<void(const Timing&)>& report)
        : analyzer_(analyzer), bench_(bench), report_(report) {}

    void time(const std::string& work, const Source& source, const AxisRanges& range) const {
        for (const Shape shape : bench_.shapes) {
            const Binning binning = binningOf({.bins = shape.dimensions(), .range = range}, source);
            const Answer expected = cpu::bin(source, binning);
            const Source few = source.head(judgedRows(source.weights() ? shape.bins() : 0));
            const Timing timing{.work = work,
                                .rows = source.rows(),
                                .shape = binning.extent(),
                                .correct = expected.ledger.unaccounted() == 0 &&
                                           expected.weights.value_or(WeightLedger{}).unaccounted == 0 &&
                                           cpu::bin(few, binning) == binByOracle(few, binning)};
            const GeneratedChunk* generated = source.generated();
            if (bench_.request.engines != Engines::Gpu) {
                const Timing onCpu = generated != nullptr ? measure(timing, "generate", true,
                                                                    [&] { return generateAlone(*generated); })
                                                          : timing;
                report_(measure(onCpu, "all", expected, [&] { return cpu::bin(source, binning); }));
            }
            onGpu([&](gpu::Device& device) {
                const CellPlan plan = planCells(source, binning);
                timeVariants(device, timing, gpu::variantsFor(device, source, binning, plan, device.limits()),
                             generated != nullptr, expected, [&](const gpu::Limits& limits) {
                                 return gpu::bin(device, source, binning, gpu::exactKernel(), ignoreProgress,
                                                 limits,
                                                 limits.keptBytes != 0 ? std::optional(plan) : std::nullopt);
                             });
            });
        }
    }

    void time(const std::string& work, const ops::Operation& operation, const AxisRanges& /*range*/) const {
        const Answer expected = cpu::run(operation);
        const ops::Operation few = firstRowsOf(operation);
        const Timing timing{.work = work,
                            .rows = static_cast<std::uint64_t>(expected.ledger.input),
                            .shape = Shape(elementCount(operation.resultShape), 1),
                            .correct =
                                expected.ledger.unaccounted() == 0 && cpu::run(few) == ops::runByOracle(few)};
        if (bench_.request.engines != Engines::Gpu) {
            report_(measure(timing, "all", expected, [&] { return cpu::run(operation); }));
        }
        onGpu([&](gpu::Device& device) {
            const CellPlan plan = planCells(operation);
            timeVariants(device, timing, gpu::variantsFor(device, operation, plan, device.limits()), false,
                         expected, [&](const gpu::Limits& limits) {
                             return gpu::run(device, operation, gpu::exactKernel(), ignoreProgress, limits,
                                             limits.keptBytes != 0 ? std::optional(plan) : std::nullopt);
                         });
        });
    }

private:
    void onGpu(const std::function<void(gpu::Device&)>& use) const {
        if (bench_.request.engines != Engines::Cpu) {
            analyzer_.withDevice(bench_.request.device, use);
        }
    }

    /// Uploads take the same time whichever fused variant follows, so only one is timed with them.
    void timeVariants(gpu::Device& device, Timing timing, const std::vector<gpu::Variant>& variants,
                      bool generated, const Answer& expected,
                      const std::function<Answer(const gpu::Limits&)>& work) const {
        using enum gpu::Variant;
        for (const auto& [variant, kept] : {std::pair{Staged, false},
                                            {Shared, false},
                                            {Shared, true},
                                            {Direct, true},
                                            {Packed, true},
                                            {Atomic64, true}}) {
            if ((generated && variant == Shared && kept) || std::ranges::count(variants, variant) == 0) {
                continue;
            }
            const gpu::Limits limits{.keptBytes = kept ? std::size_t{8} << 30U : 0, .variant = variant};
            timing.variant = gpu::nameOf(variant);
            timing.kept = kept && !generated;
            report_(measure(timing, "all", expected, [&] { return work(limits); }, &device));
        }
        device.releaseMemory();
    }

    /// The first run only warms up.
    Timing measure(Timing timing, std::string_view stage, const auto& expected, const auto& work,
                   gpu::Device* device = nullptr) const {
        const auto usage = [&] { return device != nullptr ? device->usage() : gpu::Usage{}; };
        std::vector<double> whole;
        std::vector<double> host;
        std::array<std::vector<double>, gpu::stageNames.size()> parts;
        for (std::size_t run = 0; run <= bench_.runs; ++run) {
            const gpu::Usage before = usage();
            const Stopwatch watch;
            const auto result = work();
            const double seconds = watch.seconds();
            timing.correct = timing.correct && result == expected;
            if (run != 0) {
                whole.push_back(seconds);
                host.push_back(std::max(seconds - (usage().busySeconds - before.busySeconds), 0.0));
                for (std::size_t i = 0; i < parts.size(); ++i) {
                    parts[i].push_back(usage().stageSeconds[i] - before.stageSeconds[i]);
                }
            }
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (const double seconds = medianOf(parts[i]); seconds > 0) {
                timing.seconds.emplace_back(gpu::stageNames[i], seconds);
            }
        }
        if (device != nullptr) {
            timing.seconds.emplace_back("host", medianOf(host));
        }
        timing.seconds.emplace_back(stage, medianOf(whole));
        timing.engine = device != nullptr ? "gpu" : "cpu";
        return timing;
    }

    Analyzer& analyzer_;
    const BenchRequest& bench_;
    const std::function<void(const Timing&)>& report_;
};

} // namespace

void runBench(Analyzer& analyzer, const BenchRequest& bench,
              const std::function<void(const Timing&)>& report) {
    const Bench timer(analyzer, bench, report);
    Request request = bench.request;
    const AxisRanges range = std::get<AxesSpec>(request.grid).range;
    if (std::holds_alternative<GeneratedSpec>(request.source)) {
        for (const BenchWork& work : benchWorks()) {
            if (bench.works.empty() || std::ranges::count(bench.works, work.name) != 0) {
                std::visit(
                    [&](const auto& input) {
                        timer.time(std::string(work.name), input,
                                   range.empty() ? planeSpec({1, 1}, Gaussian({}).defaultRange()).range
                                                 : range);
                    },
                    work.make(bench.samples));
            }
        }
        return;
    }
    const std::string segmentWork = std::format("segment-{}", nameOf(request.reduce.value_or(Reduce::Sum)));
    if (auto* arrays = std::get_if<ArraysSpec>(&request.source)) {
        arrays->op = &ops::findOperator("unsorted-" + segmentWork);
    }
    Loader loader(io::defaultBudget);
    const Problem problem = loader.load(request).problem;
    std::ignore = loader.watched().whileUnchanged([&] {
        if (const auto* histogram = std::get_if<HistogramProblem>(&problem)) {
            timer.time(std::format("{}-{}", request.files().size() == 1 ? "file" : "files",
                                   nameOf(histogram->points.reduce())),
                       histogram->points, range);
        } else {
            timer.time(segmentWork, std::get<ops::Operation>(problem), range);
        }
        return true;
    });
}

} // namespace segscope
