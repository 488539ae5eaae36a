#include "app/cli/commands.h"
#include "app/options/values.h"
#include "core/support/named.h"

#include <format>

namespace segscope::cli {

BenchRequest benchFrom(const Request& request, const Flags& flags, const BenchFlags& own) {
    const auto* axes = std::get_if<AxesSpec>(&request.grid);
    if (axes == nullptr || flags.contains("parts") ||
        (!own.works.empty() && (flags.contains("file") || flags.contains("ids")))) {
        throw InputError("bench times either its own --work, or a FILE of points, or --ids");
    }
    if (nameOf(request.subject) != gpu::exactKernel().name || flags.contains("seed") ||
        flags.contains("scenario")) {
        throw InputError(
            "bench times only the exact kernel, and makes its own samples, so it cannot time this saved run");
    }
    for (const std::string_view name :
         {"x-axis", "y-axis", "x-edges", "y-edges", "zoom", "versus", "versus-where"}) {
        if (flags.contains(name)) {
            throw InputError(
                std::format("bench times one data set on equal bins, so it cannot go with --{}", name));
        }
    }
    if (request.reduce == Reduce::Std) {
        throw InputError("bench times one pass over the rows, and a standard deviation takes several");
    }
    if (flags.contains("ids") && (request.reduce == Reduce::Count || request.reduce == Reduce::Prod)) {
        throw InputError("with --ids, bench times a sum, a mean, a minimum or a maximum");
    }
    // One count is for both axes, unless only one axis could have so many bins.
    const Dimensions& bins = axes->bins;
    const Shape shape(bins.front(),
                      bins.size() > 1 || bins.front() * bins.front() <= maxBins ? bins.back() : 1);
    BenchRequest bench{.request = request, .shapes = {shape}, .works = {}};
    if (!flags.contains("bins")) {
        bench.shapes.emplace_back(2048, 2048);
    }
    for (const std::string& work : own.works) {
        bench.works.emplace_back(findNamed(benchWorks(), work, "work").name);
    }
    bench.samples = flags.contains("samples") ? parseCount(flags.at("samples"), "--samples") : bench.samples;
    bench.runs = own.runs ? parseCount(*own.runs, "--runs") : bench.runs;
    if (bench.runs == 0 || bench.samples == 0) {
        throw InputError("--runs and --samples must be at least 1");
    }
    if (bench.samples > maxStoredBenchRows && bench.works != std::vector<std::string>{"generated"}) {
        throw InputError("past 1e9 samples, only --work generated fits in memory");
    }
    return bench;
}

} // namespace segscope::cli
