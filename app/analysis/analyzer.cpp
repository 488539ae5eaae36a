#include "app/analysis/analyzer.h"

#include "core/cpu/engine.h"
#include "core/cpu/operators.h"
#include "core/error.h"
#include "core/io/formats.h"
#include "gpu/engine.h"
#include "gpu/error.h"
#include "gpu/operators.h"

#include <chrono>
#include <format>

namespace segscope {
namespace {

Source sourceOf(const GeneratedSpec& spec) {
    return {Gaussian(spec.gaussian), spec.samples};
}

Binning binningOf(const GridSpec& grid, const Source& source) {
    if (const auto* plane = std::get_if<PlaneSpec>(&grid)) {
        try {
            return PlaneBinning(plane->range ? *plane->range : source.defaultRange(), plane->shape);
        } catch (const InputError& error) {
            throw InputError(
                error.what() +
                std::string(plane->range ? "" : ". That is the data's own range; give another with --range"));
        }
    }
    return std::get<LowerBoundBinning>(grid);
}

bool choosesAlike(const io::FileLayout& layout, const io::ColumnChoice& choice) {
    try {
        return io::chooseColumns(layout.columns, choice) == layout.chosen;
    } catch (const InputError&) {
        return false; // the reader will say why, with the file's name
    }
}

Progress during(const StageProgress& progress, std::string_view stage) {
    return progress ? Progress(std::bind_front(progress, stage)) : ignoreProgress;
}

auto timed(const auto& makeSide) {
    const auto start = std::chrono::steady_clock::now();
    auto side = makeSide();
    side.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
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
                        const auto& onCpu, const auto& onGpu) {
    const auto tryGpu = [&](const std::function<void(gpu::Device&)>& use) {
        if (engines == Engines::Cpu || !result.gpuFailure.empty()) {
            return;
        }
        try {
            withDevice(choice, use);
        } catch (const gpu::GpuError& error) {
            if (onGpuFailure_ == OnGpuFailure::Throw || engines == Engines::Gpu) {
                throw;
            }
            result.gpuFailure = error.what();
        }
    };
    // Opened first, so that a missing GPU is told before a long CPU run and not after it.
    tryGpu([&](const gpu::Device& device) { result.device = device.info(); });
    if (engines != Engines::Gpu) {
        result.reference = timed(onCpu);
    }
    tryGpu([&](gpu::Device& device) { result.observed = timed([&] { return onGpu(device); }); });
}

Result Analyzer::run(const Request& request, const StageProgress& progress) {
    validate(request);
    const Source source = pointsOf(request, during(progress, "Reading"));
    Result result(request, binningOf(request.grid, source));
    if (file_) {
        result.file = file_->contents.layout;
    }
    const auto onCpu = [&] {
        return Side{.histogram = cpu::bin(source, result.binning, during(progress, "Binning on the CPU")),
                    .fit = {}};
    };
    const auto onGpu = [&](gpu::Device& device) {
        Side side{.histogram = gpu::bin(device, source, result.binning, *request.kernel,
                                        during(progress, "Binning on the GPU"), request.limits),
                  .fit = {}};
        if (request.kernel == &gpu::exactKernel()) {
            checkAlone(device, request.engines, side.histogram.ledger,
                       side.histogram.weights.value_or(WeightLedger{}));
        }
        return side;
    };
    runSides(result, request.engines, request.device, onCpu, onGpu);

    for (std::optional<Side>* side : {&result.reference, &result.observed}) {
        if (const auto* plane = std::get_if<PlaneBinning>(&result.binning);
            plane != nullptr && side->has_value()) {
            (*side)->fit = fitMoments((*side)->histogram.grid, *plane);
        }
    }
    if (result.reference && result.observed) {
        result.difference = compare(result.reference->histogram, result.observed->histogram);
    }
    return result;
}

OpResult Analyzer::run(const OpRequest& request, const StageProgress& progress) {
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
    }
    return result;
}

Source Analyzer::pointsOf(const Request& request, const Progress& progress) {
    const Source source = [&] {
        if (const auto* file = std::get_if<FileSpec>(&request.source)) {
            return read(*file, progress).points;
        }
        file_.reset();
        const auto* generated = std::get_if<GeneratedSpec>(&request.source);
        return generated != nullptr ? sourceOf(*generated) : std::get<Source>(request.source);
    }();
    return source.reducedBy(request.reduce.value_or(source.reduce()));
}

void Analyzer::withDevice(const gpu::DeviceChoice& choice, const std::function<void(gpu::Device&)>& use) {
    if (!device_ || choice != choice_) {
        device_.reset();
        device_ = gpu::openDevice(choice, validation_);
        choice_ = choice;
    }
    try {
        use(*device_);
    } catch (const gpu::GpuError&) {
        device_.reset();
        throw;
    }
}

const io::PointFile& Analyzer::read(const FileSpec& spec, const Progress& progress) {
    std::error_code reportedByTheReader;
    const auto modified = std::filesystem::last_write_time(spec.path, reportedByTheReader);
    if (file_ && file_->modified == modified) {
        // The window names the columns that it first left to the default, which is no reason to read again.
        FileSpec renamed = file_->spec;
        renamed.options.columns = spec.options.columns;
        if (renamed == spec && choosesAlike(file_->contents.layout, spec.options.columns)) {
            return file_->contents;
        }
    }
    file_.reset();
    return file_
        .emplace(OpenFile{.spec = spec,
                          .modified = modified,
                          .contents = io::readPoints(spec.path, spec.options, progress)})
        .contents;
}

void validate(const Request& request) {
    const auto* plane = std::get_if<PlaneSpec>(&request.grid);
    if (const auto* generated = std::get_if<GeneratedSpec>(&request.source)) {
        std::ignore =
            binningOf(request.grid, sourceOf(*generated).reducedBy(request.reduce.value_or(Reduce::Count)));
    } else if (plane != nullptr && plane->range) {
        std::ignore = PlaneBinning(*plane->range, plane->shape);
    }
}

} // namespace segscope
