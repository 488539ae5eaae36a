#include "app/cli/request_flags.h"

#include "app/analysis/analyzer.h"
#include "app/analysis/scenario.h"
#include "app/analysis/values.h"
#include "core/named.h"

#include <format>

namespace segscope::cli {
namespace {

using Flag = RequestFlags::Flag;

void refuseAny(std::initializer_list<std::pair<std::string_view, const Flag&>> flags,
               std::string_view cause) {
    for (const auto& [name, flag] : flags) {
        if (flag) {
            throw InputError(std::format("{} {}", name, cause));
        }
    }
}

FileSpec fileFrom(const std::string& path, const RequestFlags& flags) {
    refuseAny({{"--samples", flags.samples},
               {"--seed", flags.seed},
               {"--mean", flags.mean},
               {"--sigma", flags.sigma},
               {"--rho", flags.rho},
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

void adjust(GeneratedSpec& spec, const RequestFlags& flags) {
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

void adjust(GridSpec& grid, const RequestFlags& flags) {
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
        plane->range = parseRange(*flags.range, "--range");
    }
}

} // namespace

Request requestFrom(const RequestFlags& flags) {
    Request request = flags.scenario ? findScenario(*flags.scenario).request() : Request{};
    if (flags.file) {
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
    if (flags.kernel) {
        request.kernel = &gpu::findKernel(*flags.kernel);
    }
    validate(request);
    return request;
}

} // namespace segscope::cli
