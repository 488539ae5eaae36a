#include "app/run/analyzer.h"

#include "app/run/foreign.h"
#include "app/run/id_points.h"
#include "core/cpu/engine.h"
#include "core/cpu/operators.h"
#include "core/diagnosis/diagnosis.h"
#include "core/support/error.h"

#include "gpu/device/error.h"
#include "gpu/engine/engine.h"
#include "gpu/engine/operators.h"

#include <format>

namespace segscope {
namespace {

/// Of points that stay on the device, so that a zoom need not upload them again.
constexpr std::size_t windowDeviceBytes = std::size_t{1} << 30U;

bool choosesAlike(const io::FileLayout& layout, const io::ColumnChoice& choice) {
    try {
        return io::chooseColumns(layout.columns, choice) == layout.chosen;
    } catch (const InputError&) {
        return false; // the reader will say why, with the file's name
    }
}

/// They reached neither engine, and both ledgers account for them.
Result withUnreadableRows(Result result) {
    for (std::optional<Side>* side : {&result.reference, &result.observed}) {
        if (result.file && side->has_value()) {
            Ledger& ledger = (*side)->histogram.ledger;
            ledger.badCell = (*result.file)[io::Flaw::BadCell].rows;
            ledger.badRow = (*result.file)[io::Flaw::BadRow].rows;
            ledger.input += ledger.badCell + ledger.badRow;
        }
    }
    return result;
}

auto timed(const auto& makeSide) {
    const Stopwatch watch;
    auto side = makeSide();
    side.seconds = watch.seconds();
    return side;
}

/// With no reference to show it up, a GPU that lost rows would pass as a good result.
void checkAlone(gpu::Device& device, Engines engines, const Ledger& ledger,
                const WeightLedger& weights = {}) {
    device.check(engines != Engines::Gpu || (ledger.unaccounted() == 0 && weights.unaccounted == 0),
                 "add every row: its ledger does not balance");
}

} // namespace

template <class SideType>
void Analyzer::runSides(Compared<SideType>& result, Engines engines, const gpu::DeviceChoice& choice,
                        const auto& onCpu, const auto& onGpu, const std::function<void()>& between) {
    const auto tryGpu = [&](const std::function<void(gpu::Device&)>& use) {
        if (engines == Engines::Cpu || !result.gpuFailure.empty()) {
            return;
        }
        try {
            withDevice(choice, use);
        } catch (const gpu::GpuError& error) {
            if (use_ == Use::Command || engines == Engines::Gpu) {
                throw;
            }
            result.gpuFailure = error.what();
        }
    };
    // Where a missing GPU ends the run, that is told before a long CPU run and not after it.
    if (use_ == Use::Command) {
        tryGpu([](const gpu::Device& /*device*/) {});
    }
    if (engines != Engines::Gpu) {
        result.reference = timed(onCpu);
    }
    if (engines == Engines::Both && between) {
        between();
    }
    tryGpu([&](gpu::Device& device) {
        result.device = device.info();
        result.observed = timed([&] { return onGpu(device); });
    });
}

void Analyzer::runEngines(Result& result, const Source& source, const Binning& binning,
                          const gpu::Kernel& kernel, const StageProgress& progress, const Preview& preview) {
    const Request& request = result.request;

    result.rows = diagnosis::pointRows(source, binning);
    Stopwatch sincePreview;
    double wait = 0.1;
    const auto onChunk = [&](const cpu::Peek& peek) {
        if (preview && sincePreview.seconds() > wait) {
            const Stopwatch cost;
            Result part = result;
            part.reference = {.histogram = peek()};
            preview(std::move(part));
            // Previews take no more than a tenth of the time.
            wait = std::max(0.2, 10 * cost.seconds());
            sincePreview = {};
        }
    };
    const auto onCpu = [&] {
        return Side{.histogram = cpu::bin(source, binning, during(progress, "Binning on the CPU"),
                                          {.onChunk = onChunk})};
    };
    const auto onGpu = [&](gpu::Device& device) {
        // Someone is watching, and a batch cannot be interrupted.
        gpu::Limits limits = request.limits;
        if (use_ == Use::Window) {
            limits.keptBytes = windowDeviceBytes;
        }
        if (preview && device.info().software()) {
            limits.batchRows = std::min<std::size_t>(limits.batchRows, 1U << 17U);
        }
        Side side{.histogram = gpu::bin(device, source, binning, kernel,
                                        during(progress, "Binning on the GPU"), limits)};
        if (&kernel == &gpu::exactKernel()) {
            checkAlone(device, request.engines, side.histogram.ledger,
                       side.histogram.weights.value_or(WeightLedger{}));
        }
        return side;
    };
    runSides(result, request.engines, request.device, onCpu, onGpu, [&] {
        if (preview) {
            preview(result);
        }
    });
    if (!result.reference || !result.observed) {
        return;
    }
    result.difference = compare(result.reference->histogram, result.observed->histogram);
    if (result.difference->any()) {
        result.diagnosis = diagnose(source, binning, result.reference->histogram, result.observed->histogram,
                                    during(progress, "Diagnosing"));
    }
}

Result Analyzer::run(const Request& request, const StageProgress& progress, const Preview& preview) {
    validate(request);
    files_.opened = {};
    Result result = files_.opened.whileUnchanged([&] { return analyze(request, progress, preview); });
    result.watched = files_.opened;
    return result;
}

Result Analyzer::analyze(const Request& request, const StageProgress& progress, const Preview& preview) {
    Result result(request);
    std::optional<Source> source;
    if (!std::holds_alternative<IdsSpec>(request.source)) {
        source = pointsOf(request, during(progress, "Reading"));
        result.file = file_ ? std::optional(file_->contents) : std::nullopt;
    }
    const Progress release = result.file ? result.file->releasing(ignoreProgress) : ignoreProgress;
    const auto stages = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
        files_.opened.checkUnchanged();
        release(done, total);
        during(progress, stage)(done, total);
    };
    const auto show = [&](Result part) {
        files_.opened.checkUnchanged();
        part.watched = files_.opened;
        preview(withUnreadableRows(std::move(part)));
    };
    compute(result, source, stages, preview ? Preview(show) : Preview());

    for (std::optional<Side>* side : {&result.reference, &result.observed}) {
        if (result.plane() != nullptr && side->has_value() && (*side)->histogram.known == Known::Rows) {
            (*side)->fit = fitMoments((*side)->histogram.grid, *result.plane());
        }
    }
    return withUnreadableRows(std::move(result));
}

void Analyzer::compute(Result& result, const std::optional<Source>& source, const StageProgress& progress,
                       const Preview& preview) {
    const Request& request = result.request;
    const auto* kernel = std::get_if<const gpu::Kernel*>(&request.subject);
    if (kernel != nullptr && source) {
        runEngines(
            result, *source,
            result.binning.emplace(binningOf(request.grid, *source, during(progress, "Finding the range"))),
            **kernel, progress, preview);
    } else if (kernel != nullptr) {
        const IdPoints ids(files_, std::get<IdsSpec>(request.source));
        runEngines(result, ids.points, ids.binning, **kernel, progress, preview);
        ids.restate(result);
    } else {
        try {
            judgeForeign(result, files_, source, progress, preview);
        } catch (const gpu::GpuError& error) {
            if (use_ == Use::Command) {
                throw;
            }
            result.gpuFailure = error.what();
        }
    }
}

OpResult Analyzer::run(const OpRequest& request, const StageProgress& progress) {
    return request.watched.whileUnchanged([&] {
        return analyze(request, [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
            request.watched.checkUnchanged();
            during(progress, stage)(done, total);
        });
    });
}

OpResult Analyzer::analyze(const OpRequest& request, const StageProgress& progress) {
    const auto accept = [&](ops::Outcome outcome, bool strict) {
        if (strict && outcome.dropped.bad != 0) {
            throw InputError(std::format("{}: {}. '--bad-indices ignore' drops them and applies the rest",
                                         request.op->name,
                                         ops::describeBadIndices(request.operation, outcome.dropped)));
        }
        return OpSide{.outcome = std::move(outcome)};
    };
    const auto onCpu = [&] {
        return accept(cpu::run(request.operation, during(progress, "Running on the CPU")),
                      request.badIndices != ops::BadIndices::Ignore);
    };
    const auto onGpu = [&](gpu::Device& device) {
        ops::Outcome outcome;
        try {
            outcome =
                gpu::run(device, request.operation, during(progress, "Running on the GPU"), request.limits);
        } catch (const InputError&) {
            // Where the CPU has accepted the input, an overflow is the GPU's own mistake.
            device.check(request.engines == Engines::Gpu,
                         "sum integers: it overflowed where the CPU did not");
            throw;
        }
        checkAlone(device, request.engines, outcome.ledger);
        return accept(std::move(outcome), request.badIndices == ops::BadIndices::Error);
    };
    OpResult result(request);
    runSides(result, request.engines, request.device, onCpu, onGpu);
    if (result.reference && result.observed) {
        result.difference = compare(result.reference->outcome, result.observed->outcome);
        if (result.difference->any()) {
            result.diagnosis =
                diagnose(request.operation, result.observed->outcome, during(progress, "Diagnosing"));
        }
    }
    return result;
}

Source Analyzer::pointsOf(const Request& request, const Progress& progress) {
    const Source source = [&] {
        if (const auto* file = std::get_if<FileSpec>(&request.source)) {
            return read(*file, progress).points;
        }
        closeFile();
        const auto* generated = std::get_if<GeneratedSpec>(&request.source);
        return generated != nullptr ? sourceOf(*generated, progress) : std::get<Source>(request.source);
    }();
    return source.reducedBy(request.reduce.value_or(source.reduce()));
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

void Analyzer::closeFile() {
    if (file_ && device_) {
        device_->forgetPoints();
    }
    file_.reset();
}

const io::PointFile& Analyzer::read(const FileSpec& spec, const Progress& progress) {
    const auto modified = Request{.source = spec}.stamps();
    if (file_ && file_->modified == modified && !file_->watched.anyChanged()) {
        // The window names the columns that it first left to the default, which is no reason to read again.
        FileSpec renamed = file_->spec;
        renamed.options.columns = spec.options.columns;
        if (renamed == spec && choosesAlike(file_->contents, spec.options.columns)) {
            files_.opened = file_->watched;
            return file_->contents;
        }
    }
    closeFile();
    io::PointFile contents =
        io::readPoints(files_, spec.names(), spec.options,
                       use_ == Use::Window ? io::windowBudget : io::commandBudget, progress);
    return file_
        .emplace(OpenFile{
            .spec = spec, .modified = modified, .contents = std::move(contents), .watched = files_.opened})
        .contents;
}

} // namespace segscope
