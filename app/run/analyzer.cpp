#include "app/run/analyzer.h"

#include "app/run/merge.h"
#include "core/analysis/analysis.h"
#include "gpu/device/error.h"
#include "gpu/engine/engine.h"
#include "gpu/engine/feed.h"
#include "gpu/user/shader_run.h"

namespace segscope {
namespace {

/// A batch cannot be interrupted, and a software driver is slow enough for someone who is watching to notice.
constexpr std::size_t watchedBatchRows = std::size_t{1} << 17U;

void describeInput(RunResult& result, const Loaded& input, const io::Watchlist& watched) {
    result.watched = watched;
    result.file = input.file;
    result.binnedInBatches = input.earlier.has_value();
    result.picture = input.picture;
    for (std::size_t role = 0; role < result.labels.size() && input.file; ++role) {
        if (const std::optional<io::Quantity>& quantity = input.file->quantities[role]) {
            result.labels[role] = {.name = quantity->label, .time = quantity->isTime()};
        }
    }
}

Result finishBatches(BatchBinner batches, const Problem& rest) {
    batches.take(std::get<HistogramProblem>(rest).points);
    Result result = resultOf(batches.total().value_or(Part{}));
    result.problem = rest;
    if (result.reference) {
        result.reference->seconds = batches.seconds();
    }
    return result;
}

/// It notes its device in the result.
ForeignKernel shaderKernel(RunResult& result, const StageProgress& progress) {
    const auto process = std::make_shared<std::optional<gpu::ShaderProcess>>();
    const auto open = [&result, &progress, process]() -> gpu::ShaderProcess& {
        if (!process->has_value()) {
            result.device =
                process
                    ->emplace(*result.request.shader(), result.request.device, during(progress, "Compiling"))
                    .device();
        }
        return **process; // NOLINT(bugprone-unchecked-optional-access)
    };
    return {.open = open, .run = [&progress, open](const diagnosis::Rows& rows) {
                return gpu::runOnRows(open(), rows, during(progress, "Running your shader"));
            }};
}

Answer solveOnGpu(gpu::Device& device, const Problem& problem, const CellPlan& plan, const Request& request,
                  const gpu::Limits& limits, const Progress& progress) {
    const gpu::Kernel& kernel = *std::get<const gpu::Kernel*>(request.subject);
    const bool alone = request.engines == Engines::Gpu;
    Answer answer;
    try {
        const auto* histogram = std::get_if<HistogramProblem>(&problem);
        answer = histogram != nullptr
                     ? gpu::bin(device, histogram->points, histogram->binning, kernel, progress, limits, plan)
                     : gpu::run(device, std::get<ops::Operation>(problem), kernel, progress, limits, plan);
    } catch (const InputError& error) {
        // Where the CPU has accepted the input, an overflow is the GPU's own mistake.
        device.check(alone || error.parameter() != "data",
                     "sum integers: it overflowed where the CPU did not");
        throw;
    }
    // With no reference to show it up, a GPU that lost rows would pass as a good result.
    const bool balances =
        answer.ledger.unaccounted() == 0 && answer.weights.value_or(WeightLedger{}).unaccounted == 0;
    device.check(balances || !alone || &kernel != &gpu::exactKernel(),
                 "add every row: its ledger does not balance");
    return answer;
}

} // namespace

Engine Analyzer::gpuEngine(RunResult& result, bool watched) {
    const Request& request = result.request;
    return {.open =
                [&, this] {
                    withDevice(request.device,
                               [&](const gpu::Device& device) { result.device = device.info(); });
                },
            .solve =
                [&, this, watched](const Problem& problem, const CellPlan& plan, const Progress& progress) {
                    Answer answer;
                    withDevice(request.device, [&](gpu::Device& device) {
                        gpu::Limits limits = request.limits;
                        limits.keptBytes = std::max(limits.keptBytes, options_.deviceBytes);
                        if (watched && device.info().software()) {
                            limits.batchRows = std::min(limits.batchRows, watchedBatchRows);
                        }
                        answer = solveOnGpu(device, problem, plan, request, limits, progress);
                    });
                    return answer;
                },
            .runsBesideCpu =
                [&, this] { return device_ && choice_ == request.device && !device_->info().software(); }};
}

void Analyzer::solve(RunResult& result, const Loaded& input, const StageProgress& progress,
                     const Preview& preview) {
    const Request& request = result.request;
    const StageProgress stages = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
        result.watched.checkUnchanged();
        input.release(done, total);
        during(progress, stage)(done, total);
    };
    const auto complete = [this](RunResult& whole, Result found) {
        static_cast<Result&>(whole) = std::move(found);
        spellParameters(whole, options_.spelling);
        for (const std::string& remark : remarksOnRows(whole)) {
            whole.remarks.push_back(spelled(remark, options_.spelling));
        }
    };

    AnalysisOptions options{.tolerance = request.tolerance,
                            .withReference = request.engines != Engines::Gpu,
                            .keepsPartial = request.keepsPartial,
                            .survivesFailure = options_.survivesGpuFailure,
                            .progress = stages};
    if (preview) {
        options.preview = [&](Result found) {
            result.watched.checkUnchanged();
            RunResult early = result;
            complete(early, std::move(found));
            preview(std::move(early));
        };
    }
    Subject subject;
    if (request.engines != Engines::Cpu && input.observed) {
        subject = *input.observed;
    } else if (request.engines != Engines::Cpu) {
        subject = request.shader() != nullptr ? Subject(shaderKernel(result, stages))
                                              : gpuEngine(result, options_.watched || preview != nullptr);
    }
    complete(result, result.watched.whileUnchanged([&] {
        return input.earlier ? finishBatches(*input.earlier, input.problem)
                             : analyze(input.problem, subject, options);
    }));
    if (std::holds_alternative<Engine>(subject) && result.observed) {
        result.variant = device_->usage().lastVariant;
    }
}

RunResult Analyzer::run(const Request& request, const StageProgress& progress, const Preview& preview) {
    validate(request);
    RunResult result(request);
    if (const auto* parts = std::get_if<PartsSpec>(&request.source)) {
        mergeFiles(result, *parts, during(progress, "Merging"));
        return result;
    }
    const Loaded input = loader_.load(request, progress);
    if (device_ && device_->kept() && device_->kept()->orphaned()) {
        device_->releaseMemory();
    }
    describeInput(result, input, loader_.watched());
    if (auto* spec = std::get_if<FileSpec>(&result.request.source);
        spec != nullptr && spec->options.suggests && input.file) {
        spec->options.columns = input.file->choices();
        spec->options.suggests = false;
    }
    if (!input.versus) {
        solve(result, input, progress, preview);
        return result;
    }
    // A preview has both data sets, and waits for the GPU on neither.
    if (preview && request.engines == Engines::Both) {
        result.versus = solveVersus(result, input, Engines::Cpu, progress);
    }
    solve(result, input, progress, result.versus ? preview : Preview());
    result.versus =
        solveVersus(result, input, result.failure.empty() ? request.engines : Engines::Cpu, progress);
    std::ranges::copy_if(
        result.versus->remarks, std::back_inserter(result.remarks),
        [&](const std::string& remark) { return std::ranges::count(result.remarks, remark) == 0; });
    return result;
}

std::shared_ptr<const RunResult> Analyzer::solveVersus(const RunResult& first, Loaded input, Engines engines,
                                                       const StageProgress& progress) {
    Request request = first.request;
    request.source = std::get<FileSpec>(request.source).second().value_or(FileSpec{});
    request.engines = engines;
    input.file = std::exchange(input.versus, std::nullopt);
    Source& points = std::get<HistogramProblem>(input.problem).points;
    points = input.file ? input.file->points.reducedBy(points.reduce()) : points;

    RunResult result(std::move(request));
    describeInput(result, input, first.watched);
    solve(result, input, progress, {});
    return std::make_shared<const RunResult>(std::move(result));
}

void Analyzer::withDevice(const gpu::DeviceChoice& choice, const std::function<void(gpu::Device&)>& use) {
    if (!device_ || choice != choice_) {
        device_.reset();
        device_ = gpu::openDevice(choice);
        choice_ = choice;
    }
    try {
        use(*device_);
    } catch (const gpu::GpuError&) {
        device_.reset();
        throw;
    }
}

} // namespace segscope
