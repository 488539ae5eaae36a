#include "gpu/engine/generator.h"

#include "core/data/normal_quantile.h"

namespace segscope::gpu {

Generator::Generator(Device& device, const Gaussian& gaussian)
    : quantiles_(device, quantileTable().size_bytes()),
      placements_(device, gaussian.placements().size_bytes()) {
    Frame frame(device);
    frame.upload(quantiles_, std::as_bytes(quantileTable()));
    frame.upload(placements_, std::as_bytes(gaussian.placements()));
    frame.submit();
}

GenerateParameters Generator::parametersFor(const GeneratedChunk& samples) {
    const Correlation correlation = samples.gaussian.correlation();
    return {.counter = {samples.gaussian.seed(), samples.first / 2},
            .factors = {correlation.shared, correlation.own, correlation.negative ? 1U : 0U,
                        static_cast<std::uint32_t>(samples.gaussian.placements().size())},
            .lead = static_cast<std::uint32_t>(samples.first % 2),
            .rows = static_cast<std::uint32_t>(samples.rows)};
}

} // namespace segscope::gpu
