#include "app/run/request.h"

#include "core/io/encoding.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope {

namespace {

constexpr std::uint64_t maxTreatedSamples = 100'000'000;

Source untreated(const GeneratedSpec& spec) {
    if (spec.treatment != nullptr && spec.samples > maxTreatedSamples) {
        throw InputError(std::format("this scenario keeps its samples in memory, and takes at most {}",
                                     grouped(maxTreatedSamples)));
    }
    return {Gaussian(spec.gaussian), spec.samples};
}

void validateSubject(const Request& request) {
    const bool builtIn = std::holds_alternative<const gpu::Kernel*>(request.subject);
    if (!builtIn && request.reduce.value_or(Reduce::Sum) > Reduce::Sum) {
        throw InputError("only counts and sums can be audited, or made by a shader of your own");
    }
    if (!builtIn && request.engines == Engines::Gpu) {
        throw InputError(
            "a shader of your own is always compared with the CPU, so it cannot go with --engine gpu");
    }
}

} // namespace

std::vector<io::ArrayName> FileSpec::names() const {
    std::vector<io::ArrayName> all{io::ArrayName(path.string())};
    for (const std::filesystem::path& each : more) {
        all.emplace_back(each.string());
    }
    return all;
}

std::vector<std::filesystem::path> Request::files() const {
    std::vector<std::filesystem::path> paths;
    if (const auto* file = std::get_if<FileSpec>(&source)) {
        std::ranges::transform(file->names(), std::back_inserter(paths), &io::ArrayName::path);
    } else if (const auto* arrays = std::get_if<IdsSpec>(&source)) {
        paths = {arrays->ids.path, arrays->data.value_or(arrays->ids).path};
    }
    if (!std::holds_alternative<const gpu::Kernel*>(subject)) {
        paths.push_back(shader() != nullptr ? shader()->path : observed()->path);
    }
    return paths;
}

std::vector<std::filesystem::file_time_type> Request::stamps() const {
    std::vector<std::filesystem::file_time_type> times;
    for (const std::filesystem::path& path : files()) {
        std::error_code reportedByTheReader;
        // A pipe is read once and kept, so it cannot change.
        times.push_back(io::isPipe(path) ? std::filesystem::file_time_type()
                                         : std::filesystem::last_write_time(path, reportedByTheReader));
    }
    return times;
}

std::string nameOf(const Subject& subject) {
    if (const auto* kernel = std::get_if<const gpu::Kernel*>(&subject)) {
        return std::string((*kernel)->name);
    }
    const auto* shader = std::get_if<gpu::UserKernel>(&subject);
    return shader != nullptr ? shader->path.string() : std::get<io::ArrayName>(subject).text();
}

Subject kernelNamed(std::string_view name) {
    if (name.find_first_of("./") != std::string_view::npos) {
        return gpu::UserKernel{.path = name};
    }
    return &gpu::findKernel(name);
}

void validate(const Request& request) {
    validateSubject(request);
    if (const auto* file = std::get_if<FileSpec>(&request.source);
        file != nullptr && file->options.encoding) {
        io::checkEncoding(*file->options.encoding);
    }
    const auto* plane = std::get_if<PlaneSpec>(&request.grid);
    if (const auto* generated = std::get_if<GeneratedSpec>(&request.source)) {
        std::ignore =
            binningOf(request.grid, untreated(*generated).reducedBy(request.reduce.value_or(Reduce::Count)));
    } else if (plane != nullptr && plane->range) {
        std::ignore = PlaneBinning(*plane->range, plane->shape);
    }
}

Source sourceOf(const GeneratedSpec& spec, const Progress& progress) {
    Source source = untreated(spec);
    if (spec.treatment == nullptr) {
        return source;
    }
    const Gaussian gaussian(spec.gaussian);
    std::vector<float> x(spec.samples);
    std::vector<float> y(spec.samples);
    forEachChunk(spec.samples, 1U << 16U, progress, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            const LatticePoint steps = gaussian.sample(i);
            std::array point{gaussian.latticeX().value(steps.x), gaussian.latticeY().value(steps.y)};
            spec.treatment->apply(point, i, spec.gaussian);
            x[i] = static_cast<float>(point[0]);
            y[i] = static_cast<float>(point[1]);
        }
    });
    return {std::move(x), std::move(y)};
}

Binning binningOf(const GridSpec& grid, const Source& source, const Progress& progress) {
    if (const auto* plane = std::get_if<PlaneSpec>(&grid)) {
        if (plane->rangeOfXAlone && !source.xAlone()) {
            throw InputError("--range has two numbers, and a heatmap needs four: X0,X1,Y0,Y1. For a "
                             "histogram of x alone, add --y none");
        }
        if (plane->binsOfXAlone && !source.xAlone()) {
            throw InputError(
                std::format("--bins: a grid of {0} × {0} bins is past the limit of {1} (2^26) in all. For a "
                            "histogram of x alone, add --y none",
                            grouped(plane->shape.nx()), grouped(maxBins)));
        }
        const Range range = plane->range ? *plane->range : source.defaultRange(progress);
        try {
            return source.xAlone() ? PlaneBinning({.x = range.x, .y = {.lo = -0.5, .hi = 0.5}},
                                                  Shape(plane->shape.nx(), 1))
                                   : PlaneBinning(range, plane->shape);
        } catch (const InputError& error) {
            throw InputError(
                error.what() +
                std::string(plane->range ? "" : ". That is the data's own range; give another with --range"));
        }
    }
    return std::get<LowerBoundBinning>(grid);
}

} // namespace segscope
