#include "core/audit/honest_rounding.h"

#include "core/diagnosis/replay.h"
#include "core/diagnosis/scan.h"

namespace segscope {

bool roundingExplains(const diagnosis::Rows& rows, const Values& expected, const Values& observed,
                      const Precision& precision, const Progress& progress) {
    using diagnosis::Terms;
    const std::size_t share = workingBytes(expected.count) / sizeof(Terms);
    diagnosis::Bias bias;
    std::vector<Terms> terms;
    for (std::size_t first = 0; first < expected.count; first += share) {
        terms.assign(std::min(share, expected.count - first), {});
        diagnosis::scan(rows, {}, progress,
                        [&](std::span<const std::uint32_t> bins, std::span<const double> values) {
                            for (std::size_t i = 0; i < bins.size(); ++i) {
                                if (const std::size_t own = bins[i] - first; own < terms.size()) {
                                    terms[own].add(values[i], precision);
                                }
                            }
                        });
        for (std::size_t bin = first; const Terms& each : terms) {
            const auto right = numberOf(expected[bin], expected.type);
            const auto given = numberOf(observed[bin], observed.type);
            const double allowance = each.allowance(precision, given);
            if (!diagnosis::within(allowance, right, given)) {
                return false;
            }
            bias.add(each, given, allowance);
            ++bin;
        }
    }
    return bias.factor() >= 1;
}

} // namespace segscope
