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

void validateAxis(const AxesSpec& axes, std::size_t axis, bool hasEdges, bool ofFile) {
    const std::optional<AxisKind> kind = axes.along[axis].kind;
    if (hasEdges && (kind == AxisKind::Integer || kind == AxisKind::Category)) {
        throw InputError(std::format(
            PARAMETER("{0}-edges") " are for a linear or a logarithmic axis, so change " PARAMETER(
                "{0}-axis"),
            "xy"[axis]));
    }
    // One whole number, or one category, is a range too.
    const bool discrete = kind == AxisKind::Integer || kind == AxisKind::Category ||
                          (ofFile && kind.value_or(AxisKind::Auto) == AxisKind::Auto);
    if (const auto range = axis < axes.range.size() ? axes.range[axis] : std::nullopt;
        range && (!discrete || range->lo != range->hi)) {
        std::ignore = UniformAxis(*range, 1, "xy"[axis]);
    }
}

void validateSubject(const Request& request) {
    const bool builtIn = request.hasBuiltInKernel();
    if (request.shader() != nullptr && request.reduce.value_or(Reduce::Sum) > Reduce::Sum) {
        throw InputError("a shader of your own makes only counts and sums");
    }
    if (const auto* arrays = std::get_if<ArraysSpec>(&request.source);
        arrays != nullptr && arrays->initial && builtIn &&
        nameOf(request.subject) != gpu::exactKernel().name) {
        throw InputError(
            "a faulty kernel of the gallery starts from zeros, so it cannot go with " PARAMETER("initial"));
    }
    if (request.keepsPartial && request.engines == Engines::Gpu &&
        nameOf(request.subject) != gpu::exactKernel().name) {
        throw InputError(
            "a partial result must be exact, so with " PARAMETER("engine gpu") " it needs the exact kernel");
    }
    if (!builtIn && request.engines == Engines::Gpu) {
        throw InputError(
            "a shader of your own is always compared with the CPU, so it cannot go with " PARAMETER(
                "engine gpu"));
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

std::optional<FileSpec> FileSpec::second() const {
    if (!versus && !versusWhere) {
        return std::nullopt;
    }
    FileSpec other{.path = versus.value_or(path),
                   .options = options,
                   .more = versus ? std::vector<std::filesystem::path>() : more};
    other.options.where = versusWhere ? versusWhere : options.where;
    return other;
}

std::vector<std::pair<std::string_view, io::ArrayName>> ArraysSpec::names() const {
    const auto fileOf = [](const std::optional<ArrayOrNumber>& given) {
        return given && given->index() == 0 ? std::optional(std::get<io::ArrayName>(*given)) : std::nullopt;
    };
    std::vector<std::pair<std::string_view, io::ArrayName>> all;
    for (const auto& [option, name] : {std::pair{"ids", ids},
                                       {"offsets", offsets},
                                       {"indices", indices},
                                       {"data", data},
                                       {"edges", edges},
                                       {"initial", fileOf(initial)},
                                       {"factor", fileOf(factor)}}) {
        if (name) {
            all.emplace_back(option, *name);
        }
    }
    return all;
}

std::vector<std::filesystem::path> Request::files() const {
    std::vector<std::filesystem::path> paths;
    if (const auto* file = std::get_if<FileSpec>(&source)) {
        std::ranges::transform(file->names(), std::back_inserter(paths), &io::ArrayName::path);
        if (file->versus) {
            paths.push_back(io::ArrayName(file->versus->string()).path);
        }
    } else if (const auto* arrays = std::get_if<ArraysSpec>(&source)) {
        for (const auto& [option, name] : arrays->names()) {
            paths.push_back(name.path);
        }
    } else if (const auto* parts = std::get_if<PartsSpec>(&source)) {
        paths = parts->paths;
    }
    for (const std::optional<EdgesSpec>& given : edges) {
        if (const auto* name = given ? std::get_if<io::ArrayName>(&*given) : nullptr) {
            paths.push_back(name->path);
        }
    }
    if (!hasBuiltInKernel()) {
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

std::string nameOf(const SubjectSpec& subject) {
    if (const auto* kernel = std::get_if<const gpu::Kernel*>(&subject)) {
        return std::string((*kernel)->name);
    }
    const auto* shader = std::get_if<gpu::UserKernel>(&subject);
    return shader != nullptr ? shader->path.string() : std::get<io::ArrayName>(subject).text();
}

SubjectSpec kernelNamed(std::string_view name) {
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
    if (const auto* file = std::get_if<FileSpec>(&request.source);
        file != nullptr && file->second() && (request.keepsPartial || request.observed() != nullptr)) {
        throw InputError(std::format("a comparison of two data sets {}",
                                     request.keepsPartial ? "has no partial result; save each by itself"
                                                          : "cannot go with " PARAMETER("observed")));
    }
    if (request.reduce == Reduce::Std && !request.hasPoints()) {
        throw InputError("only a histogram of points has a standard deviation");
    }
    const auto* axes = std::get_if<AxesSpec>(&request.grid);
    if (const auto* generated = std::get_if<GeneratedSpec>(&request.source)) {
        const Source samples = untreated(*generated).reducedBy(request.reduce.value_or(Reduce::Count));
        if (!request.edges[0] && !request.edges[1]) {
            std::ignore = binningOf(axes != nullptr ? *axes : AxesSpec{}, samples);
        }
    }
    for (std::size_t axis = 0; axes != nullptr && axis < maxAxes; ++axis) {
        validateAxis(*axes, axis, request.edges[axis].has_value(),
                     std::holds_alternative<FileSpec>(request.source));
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

} // namespace segscope
