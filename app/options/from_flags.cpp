#include "app/options/flags.h"
#include "app/options/values.h"
#include "app/run/scenario.h"
#include "core/support/named.h"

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

void refuseGeneratorFlags(const RunFlags& flags, std::string_view cause) {
    refuseAny({{"--samples", flags.samples},
               {"--seed", flags.seed},
               {"--mean", flags.mean},
               {"--sigma", flags.sigma},
               {"--rho", flags.rho},
               {"--component", flags.component},
               {"--scenario", flags.scenario}},
              cause);
}

void refuseFileFlags(const RunFlags& flags, std::string_view cause) {
    refuseAny({{"--x", flags.x},
               {"--y", flags.y},
               {"--weight", flags.weight},
               {"--decimal", flags.decimal},
               {"--header", flags.header},
               {"--separator", flags.separator},
               {"--encoding", flags.encoding},
               {"--strict", flags.strict},
               {"more-files", flags.moreFiles}},
              cause);
}

FileSpec fileFrom(const std::string& path, const RunFlags& flags) {
    refuseGeneratorFlags(flags, "is for generated samples, and cannot go with the file " + inQuotes(path));
    FileSpec spec{.path = path,
                  .options = {.columns = {flags.x, flags.y, flags.weight},
                              .encoding = flags.encoding,
                              .strict = flags.strict.has_value()},
                  .more = pathsIn(flags.moreFiles)};
    if (flags.separator) {
        const auto* typed = std::ranges::find_if(io::separatorNames, [&](const io::SeparatorName& each) {
            return flags.separator == std::string(1, each.separator);
        });
        spec.options.separator =
            (typed != io::separatorNames.end() ? *typed
                                               : findNamed(io::separatorNames, *flags.separator, "separator"))
                .separator;
    }
    spec.options.quotes = quotesFrom(flags.quotes);
    if (flags.header) {
        spec.options.headerLine = parseHeaderLine(*flags.header, "--header");
    }
    if (flags.decimal) {
        spec.options.decimalMark = findNamed(io::decimalMarkNames, *flags.decimal, "decimal mark").mark;
    }
    return spec;
}

void adjust(GeneratedSpec& spec, const RunFlags& flags) {
    refuseFileFlags(flags, "needs a FILE");
    refuseAny({{"--quotes", flags.quotes}}, "needs a FILE");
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
        // One number is for both axes, and the file may turn out to have only one.
        const bool single = flags.file && flags.bins->find_first_of("xX,") == std::string::npos;
        const std::uint64_t count = single ? parseCount(*flags.bins, "--bins") : 0;
        plane->binsOfXAlone = count <= maxBins && count * count > maxBins;
        plane->shape = plane->binsOfXAlone ? Shape(count, 1) : parseShape(*flags.bins, "--bins");
    }
    if (flags.range) {
        plane->rangeOfXAlone = flags.file && std::ranges::count(*flags.range, ',') == 1;
        plane->range =
            equalIgnoringCase(*flags.range, "auto")
                ? std::nullopt
                : std::optional(parseRange(*flags.range + (plane->rangeOfXAlone ? ",0,1" : ""), "--range"));
    }
}

IdsSpec idsFrom(const std::string& ids, const RunFlags& flags) {
    constexpr std::string_view cause = "is for points, and cannot go with --ids";
    refuseAny({{"FILE", flags.file}, {"--range", flags.range}, {"--reduce", flags.reduce}}, cause);
    refuseFileFlags(flags, cause);
    refuseGeneratorFlags(flags, cause);
    IdsSpec spec{.ids = io::ArrayName(ids), .quotes = quotesFrom(flags.quotes)};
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

std::optional<io::Quotes> quotesFrom(const RunFlags::Flag& flag) {
    return flag ? std::optional(findNamed(io::quotesNames, *flag, "kind of quotes").quotes) : std::nullopt;
}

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
