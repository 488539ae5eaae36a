#include "app/analysis/scenario.h"

#include "core/named.h"

namespace segscope {
namespace {

/// TensorFlow.js issue 8174, with its own edges.
Request shortData() {
    std::vector<double> edges(65'534);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i] = -1 + static_cast<double>(i + 1) * 2 / 65'535;
    }
    return {.source = GeneratedSpec{.gaussian = {}, .samples = 1'000'000},
            .grid = LowerBoundBinning(std::move(edges), Shape(256, 256)),
            .kernel = &gpu::findKernel("short-data")};
}

constexpr std::array table{
    Scenario{.name = "short-data",
             .summary = "A million ids summed with only 65,536 values, as in TensorFlow.js issue 8174.",
             .request = shortData},
};

} // namespace

std::span<const Scenario> scenarios() {
    return table;
}

const Scenario& findScenario(std::string_view name) {
    return findNamed(table, name, "scenario");
}

} // namespace segscope
