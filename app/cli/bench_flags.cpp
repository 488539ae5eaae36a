#include "app/cli/bench_flags.h"

#include "app/options/values.h"
#include "core/support/named.h"

namespace segscope::cli {

BenchRequest benchFrom(const Request& request, const RunFlags& flags, const BenchFlags& own) {
    const auto* plane = std::get_if<PlaneSpec>(&request.grid);
    if (plane == nullptr || (!own.works.empty() && (flags.file || flags.ids))) {
        throw InputError("bench times either its own --work, or a FILE of points, or --ids");
    }
    if (nameOf(request.subject) != gpu::exactKernel().name || flags.seed || flags.scenario) {
        throw InputError(
            "bench times only the exact kernel, and makes its own samples, so it cannot time this saved run");
    }
    BenchRequest bench{.request = request, .shapes = {plane->shape}, .works = {}};
    if (!flags.bins) {
        bench.shapes.emplace_back(2048, 2048);
    }
    for (const std::string& work : own.works) {
        bench.works.emplace_back(findNamed(benchWorks(), work, "work").name);
    }
    bench.samples = flags.samples ? parseCount(*flags.samples, "--samples") : bench.samples;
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
