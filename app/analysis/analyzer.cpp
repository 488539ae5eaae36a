#include "app/analysis/analyzer.h"

#include "core/cpu/engine.h"
#include "core/error.h"
#include "core/io/formats.h"
#include "gpu/engine.h"
#include "gpu/error.h"

#include <chrono>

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

Side timedSide(const Binning& binning, const auto& bin) {
    const auto start = std::chrono::steady_clock::now();
    Side side{.histogram = bin(), .fit = std::nullopt};
    side.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (const auto* plane = std::get_if<PlaneBinning>(&binning)) {
        side.fit = fitMoments(side.histogram.grid, *plane);
    }
    return side;
}

} // namespace

Result Analyzer::run(const Request& request, const StageProgress& progress) {
    const auto during = [&](std::string_view stage) {
        return progress ? Progress(std::bind_front(progress, stage)) : ignoreProgress;
    };
    validate(request);

    const Source source = pointsOf(request.source, during("Reading"));
    Result result{.request = request, .binning = binningOf(request.grid, source)};
    if (file_) {
        result.file = file_->contents.layout;
    }

    const auto onGpu = [&](const std::function<void(gpu::Device&)>& use) {
        if (request.engines == Engines::Cpu || !result.gpuFailure.empty()) {
            return;
        }
        try {
            withDevice(request.device, use);
        } catch (const gpu::GpuError& error) {
            if (onGpuFailure_ == OnGpuFailure::Throw || request.engines == Engines::Gpu) {
                throw;
            }
            result.gpuFailure = error.what();
        }
    };
    // Opened first, so that a missing GPU is told before a long CPU run and not after it.
    onGpu([&](const gpu::Device& device) { result.device = device.info(); });
    if (request.engines != Engines::Gpu) {
        result.reference = timedSide(
            result.binning, [&] { return cpu::bin(source, result.binning, during("Binning on the CPU")); });
    }
    onGpu([&](gpu::Device& device) {
        result.observed = timedSide(result.binning, [&] {
            return gpu::bin(device, source, result.binning, *request.kernel, during("Binning on the GPU"),
                            request.limits);
        });
        // With no reference to show it up, this would pass as a good result.
        const bool alone = request.engines == Engines::Gpu && request.kernel == &gpu::exactKernel();
        device.check(!alone || result.primary().histogram.ledger.unaccounted() == 0,
                     "add every row: its ledger does not balance");
    });
    if (result.reference && result.observed) {
        result.difference = compare(result.reference->histogram, result.observed->histogram);
    }
    return result;
}

Source Analyzer::pointsOf(const SourceSpec& spec, const Progress& progress) {
    if (const auto* file = std::get_if<FileSpec>(&spec)) {
        return read(*file, progress).points;
    }
    file_.reset();
    const auto* generated = std::get_if<GeneratedSpec>(&spec);
    return generated != nullptr ? sourceOf(*generated) : std::get<Source>(spec);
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
        std::ignore = binningOf(request.grid, sourceOf(*generated));
    } else if (plane != nullptr && plane->range) {
        std::ignore = PlaneBinning(*plane->range, plane->shape);
    }
}

} // namespace segscope
