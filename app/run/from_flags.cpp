#include "app/analysis/scenario.h"
#include "app/analysis/values.h"
#include "app/run/flags.h"
#include "core/named.h"

#include <format>

namespace segscope {
namespace {

using Flag = RunFlags::Flag;

void refuseAny(std::initializer_list<std::pair<std::string_view, const Flag&>> flags,
               std::string_view cause) {
    for (const auto& [name, flag] : flags) {
        if (flag) {
            throw InputError(std::format("{} {}", name, cause));
        }
    }
}

FileSpec fileFrom(const std::string& path, const RunFlags& flags) {
    refuseAny({{"--samples", flags.samples},
               {"--seed", flags.seed},
               {"--mean", flags.mean},
               {"--sigma", flags.sigma},
               {"--rho", flags.rho},
               {"--component", flags.component},
               {"--scenario", flags.scenario}},
              "is for generated samples, and cannot go with the file " + inQuotes(path));
    FileSpec spec{.path = path, .options = {.columns = {flags.x, flags.y, flags.weight}}};
    if (flags.header) {
        spec.options.headerLine = parseHeaderLine(*flags.header, "--header");
    }
    if (flags.decimal) {
        spec.options.decimalMark = findNamed(io::decimalMarkNames, *flags.decimal, "decimal mark").mark;
    }
    return spec;
}

void adjust(GeneratedSpec& spec, const RunFlags& flags) {
    refuseAny({{"--x", flags.x},
               {"--y", flags.y},
               {"--weight", flags.weight},
               {"--decimal", flags.decimal},
               {"--header", flags.header}},
              "needs a FILE");
    if (flags.samples) {
        spec.samples = parseCount(*flags.samples, "--samples");
    }
    if (flags.seed) {
        spec.gaussian.seed = parseCount(*flags.seed, "--seed");
    }
    if (flags.component) {
        refuseAny({{"--mean", flags.mean}, {"--sigma", flags.sigma}, {"--rho", flags.rho}},
                  "cannot go with --component, which has its own");
        spec.gaussian.setComponents(parseComponents(*flags.component, "--component"));
    }
    if (flags.mean) {
        spec.gaussian.mean = parsePair(*flags.mean, "--mean");
    }
    if (flags.sigma) {
        spec.gaussian.sigma = parsePair(*flags.sigma, "--sigma");
    }
    if (flags.rho) {
        spec.gaussian.rho = parseNumber(*flags.rho, "--rho");
    }
}

void adjust(GridSpec& grid, const RunFlags& flags) {
    auto* plane = std::get_if<PlaneSpec>(&grid);
    if (plane == nullptr) {
        refuseAny(
            {{"--bins", flags.bins}, {"--range", flags.range}},
            "cannot change this scenario's segments; for the fault on a grid of your own, use --kernel");
        return;
    }
    if (flags.bins) {
        plane->shape = parseShape(*flags.bins, "--bins");
    }
    if (flags.range) {
        plane->range = equalIgnoringCase(*flags.range, "auto")
                           ? std::nullopt
                           : std::optional(parseRange(*flags.range, "--range"));
    }
}

IdsSpec idsFrom(const std::string& ids, const RunFlags& flags) {
    refuseAny({{"FILE", flags.file},
               {"--x", flags.x},
               {"--y", flags.y},
               {"--weight", flags.weight},
               {"--range", flags.range},
               {"--reduce", flags.reduce},
               {"--header", flags.header},
               {"--decimal", flags.decimal},
               {"--samples", flags.samples},
               {"--seed", flags.seed},
               {"--mean", flags.mean},
               {"--sigma", flags.sigma},
               {"--rho", flags.rho},
               {"--component", flags.component},
               {"--scenario", flags.scenario}},
              "is for points, and cannot go with --ids");
    IdsSpec spec{.ids = io::ArrayName(ids)};
    if (flags.data) {
        spec.data.emplace(*flags.data);
    }
    if (flags.segments) {
        spec.segments = parseCount(*flags.segments, "--segments");
    }
    if (flags.bins) {
        spec.picture = parseShape(*flags.bins, "--bins");
    }
    return spec;
}

std::optional<double> amountIn(const Flag& flag, std::string_view name) {
    return flag ? std::optional(parseAmount(*flag, name)) : std::nullopt;
}

void chooseSubject(Request& request, const RunFlags& flags) {
    if (flags.observed) {
        refuseAny({{"--kernel", flags.kernel},
                   {"--scenario", flags.scenario},
                   {"--engine", flags.engine},
                   {"--backend", flags.backend},
                   {"--device", flags.device}},
                  "cannot go with --observed, which takes the place of the GPU");
        if (!flags.file && !flags.ids) {
            throw InputError("--observed needs what the program was given: --ids, or a FILE of points");
        }
        request.subject = io::ArrayName(*flags.observed);
        std::get<PlaneSpec>(request.grid).asObserved = !flags.bins;
    } else if (flags.kernel) {
        request.subject = kernelNamed(*flags.kernel);
    }
    if (auto* shader = std::get_if<gpu::UserKernel>(&request.subject)) {
        shader->timeLimit = amountIn(flags.timeLimit, "--time-limit").value_or(shader->timeLimit);
    } else {
        refuseAny({{"--time-limit", flags.timeLimit}}, "is for a shader of your own, as in --kernel my.comp");
    }

    request.tolerance = {.exact = flags.exact.has_value(),
                         .relative = amountIn(flags.rtol, "--rtol"),
                         .absolute = amountIn(flags.atol, "--atol")};
    if (flags.exact || std::holds_alternative<const gpu::Kernel*>(request.subject)) {
        refuseAny({{"--rtol", flags.rtol}, {"--atol", flags.atol}},
                  flags.exact
                      ? "cannot go with --exact"
                      : "is for --observed or a shader of your own; the built-in kernels must be exact");
    }
}

} // namespace

Request requestFrom(const RunFlags& flags) {
    Request request = flags.scenario ? findScenario(*flags.scenario).request() : Request{};
    if (!flags.ids) {
        refuseAny({{"--data", flags.data}, {"--segments", flags.segments}},
                  "needs --ids; points take --weight and --bins");
    }
    if (flags.ids) {
        request.source = idsFrom(*flags.ids, flags);
    } else if (flags.file) {
        request.source = fileFrom(*flags.file, flags);
    } else {
        adjust(std::get<GeneratedSpec>(request.source), flags);
    }
    adjust(request.grid, flags);
    if (flags.reduce) {
        request.reduce = findNamed(reduceNames, *flags.reduce, "reduction").reduce;
    }
    if (flags.engine) {
        request.engines = findNamed(enginesNames, *flags.engine, "engine").engines;
    }
    if (request.engines == Engines::Cpu) {
        refuseAny({{"--kernel", flags.kernel}}, "runs on the GPU, and cannot go with --engine cpu");
    }
    if (flags.backend) {
        request.device.backend = gpu::findBackend(*flags.backend);
    }
    if (flags.device) {
        request.device.index = parseCount(*flags.device, "--device");
    }
    chooseSubject(request, flags);
    validate(request);
    return request;
}

} // namespace segscope
