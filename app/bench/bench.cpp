#include "app/bench/bench.h"

#include "core/cpu/blocks.h"
#include "core/cpu/engine.h"
#include "core/cpu/generate.h"
#include "core/cpu/operators.h"
#include "core/histogram/histogram_builder.h"
#include "core/histogram/oracle.h"
#include "core/scatter/operators.h"
#include "core/scatter/oracle.h"

#include "gpu/engine/engine.h"
#include "gpu/engine/fused.h"
#include "gpu/engine/operators.h"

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

Source firstRowsOf(const Source& source, std::size_t most) {
    const Source part = source.visit([most]<class Chunk>(const Chunk& all) {
        if constexpr (std::is_same_v<Chunk, GeneratedChunk>) {
            return Source(all.gaussian, std::min(all.rows, most));
        } else {
            return Source(all.slice(0, std::min(all.rows, most)), nullptr);
        }
    });
    return part.reducedBy(source.reduce());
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

    void time(const std::string& work, const Source& source, std::optional<Range> range) const {
        range = range ? range : source.defaultRange();
        for (const Shape shape : bench_.shapes) {
            const Binning binning = binningOf(PlaneSpec{.shape = shape, .range = range}, source);
            const Histogram expected = cpu::bin(source, binning);
            const Source few = firstRowsOf(source, judgedRows(source.weights() ? shape.bins() : 0));
            const Timing timing{.work = work,
                                .rows = source.rows(),
                                .shape = shapeOf(binning),
                                .correct = expected.ledger.unaccounted() == 0 &&
                                           expected.weights.value_or(WeightLedger{}).unaccounted == 0 &&
                                           cpu::bin(few, binning) == binByOracle(few, binning)};
            const auto generated =
                source.visit([]<class Chunk>(const Chunk& all) -> std::optional<GeneratedChunk> {
                    if constexpr (std::is_same_v<Chunk, GeneratedChunk>) {
                        return all;
                    }
                    return std::nullopt;
                });
            if (bench_.request.engines != Engines::Gpu) {
                const Timing onCpu =
                    generated ? measure(timing, "generate", true, [&] { return generateAlone(*generated); })
                              : timing;
                report_(measure(onCpu, "all", expected, [&] { return cpu::bin(source, binning); }));
            }
            onGpu([&](gpu::Device& device) {
                timeVariants(device, timing, source, binning, expected, generated.has_value());
            });
        }
    }

    void time(const std::string& work, const ops::Operation& operation,
              const std::optional<Range>& /*range*/) const {
        const ops::Outcome expected = cpu::run(operation);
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
            Timing staged = timing;
            staged.variant = gpu::nameOf(gpu::Variant::Staged);
            report_(measure(staged, "all", expected, [&] { return gpu::run(device, operation); }, &device));
        });
    }

private:
    void onGpu(const std::function<void(gpu::Device&)>& use) const {
        if (bench_.request.engines != Engines::Cpu) {
            analyzer_.withDevice(bench_.request.device, use);
        }
    }

    /// Uploads take the same time whichever fused variant follows, so only one is timed with them.
    void timeVariants(gpu::Device& device, Timing timing, const Source& source, const Binning& binning,
                      const Histogram& expected, bool generated) const {
        using enum gpu::Variant;
        const bool fuses = gpu::canFuse(
            binning, HistogramBuilder(Shape(1, 1), source.weightStatistics(), source.reduce()).layout(),
            device.limits());
        for (const auto& [variant, kept] :
             {std::pair{Staged, false}, {Shared, false}, {Shared, true}, {Direct, true}}) {
            if ((generated && variant == Shared && kept) || (!fuses && variant != Staged)) {
                continue;
            }
            const gpu::Limits limits{.keptBytes = kept ? std::size_t{8} << 30U : 0, .variant = variant};
            timing.variant = gpu::nameOf(variant);
            timing.kept = kept && !generated;
            report_(measure(
                timing, "all", expected,
                [&] { return gpu::bin(device, source, binning, gpu::exactKernel(), ignoreProgress, limits); },
                &device));
        }
        device.forgetPoints();
    }

    /// The first run only warms up.
    Timing measure(Timing timing, std::string_view stage, const auto& expected, const auto& work,
                   gpu::Device* device = nullptr) const {
        std::vector<double> whole;
        std::array<std::vector<double>, gpu::stageNames.size()> parts;
        for (std::size_t run = 0; run <= bench_.runs; ++run) {
            const gpu::StageSeconds before = device != nullptr ? device->stageSeconds() : gpu::StageSeconds{};
            const Stopwatch watch;
            const auto result = work();
            const double seconds = watch.seconds();
            timing.correct = timing.correct && result == expected;
            if (run != 0) {
                whole.push_back(seconds);
                for (std::size_t i = 0; i < parts.size(); ++i) {
                    parts[i].push_back(device != nullptr ? device->stageSeconds()[i] - before[i] : 0);
                }
            }
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (const double seconds = medianOf(parts[i]); seconds > 0) {
                timing.seconds.emplace_back(gpu::stageNames[i], seconds);
            }
        }
        timing.seconds.emplace_back(stage, medianOf(whole));
        timing.engine = device != nullptr ? "gpu" : "cpu";
        return timing;
    }

    Analyzer& analyzer_;
    const BenchRequest& bench_;
    const std::function<void(const Timing&)>& report_;
};

void timeAll(Analyzer& analyzer, const BenchRequest& bench,
             const std::function<void(const Timing&)>& report) {
    const Bench timer(analyzer, bench, report);
    const Request& request = bench.request;
    const std::optional<Range> range = std::get<PlaneSpec>(request.grid).range;
    if (const auto* file = std::get_if<FileSpec>(&request.source)) {
        const Source points = analyzer.pointsOf(request);
        timer.time(std::format("{}-{}", file->more.empty() ? "file" : "files", nameOf(points.reduce())),
                   points, range);
    } else if (const auto* arrays = std::get_if<IdsSpec>(&request.source)) {
        if (!arrays->data || !arrays->segments) {
            throw InputError(arrays->data ? "a benchmark of ids needs --segments"
                                          : "a benchmark of ids needs --data");
        }
        const ops::Arguments arguments{.data = io::readArray(analyzer.files(), *arrays->data, arrays->quotes),
                                       .ids = io::readArray(analyzer.files(), arrays->ids, arrays->quotes),
                                       .segments = arrays->segments};
        timer.time("segment-sum", ops::findOperator("unsorted-segment-sum").plan(arguments), range);
    } else {
        for (const BenchWork& work : benchWorks()) {
            if (bench.works.empty() || std::ranges::count(bench.works, work.name) != 0) {
                std::visit(
                    [&](const auto& input) {
                        timer.time(std::string(work.name), input,
                                   range.value_or(Gaussian({}).defaultRange()));
                    },
                    work.make(bench.samples));
            }
        }
    }
}

} // namespace

void runBench(Analyzer& analyzer, const BenchRequest& bench,
              const std::function<void(const Timing&)>& report) {
    std::ignore = analyzer.files().opened.whileUnchanged([&] {
        timeAll(analyzer, bench, report);
        return true;
    });
}

} // namespace segscope
