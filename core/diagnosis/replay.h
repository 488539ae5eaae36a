#pragma once

#include "core/diagnosis/evidence.h"
#include "core/diagnosis/model.h"
#include "core/diagnosis/row_statistics.h"
#include "core/diagnosis/terms.h"

namespace segscope::diagnosis {

[[nodiscard]] inline bool within(double allowance, double a, double b) {
    return a == b || std::abs(a - b) <= allowance || (std::isnan(a) && std::isnan(b));
}

/// Detects bias: errors that each pass for rounding, but share a sign too often for rounding to be why.
class Bias {
public:
    void add(const Terms& terms, double observed, double allowance);

    /// The factor on the allowances that brings such errors to light, or 1.
    [[nodiscard]] double factor() const;

private:
    double error_ = 0;
    double drift_ = 0;
    double allowed_ = 0;
    double spread_ = 0;
};

/// What a model makes of the rows.
struct Replay {
    Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
           const Progress& progress);

    /// The same as the replay of `model`, which is that of `before` and then `last`: routes, or a store. It
    /// reads no rows, and needs `before` to add plainly.
    Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
           const Replay& before, std::span<const Fault> last);

    [[nodiscard]] double allowance(std::size_t bin) const { return allowances.empty() ? 0 : allowances[bin]; }
    [[nodiscard]] bool fits(std::size_t bin, double observed) const {
        return within(allowance(bin), sums[bin], observed);
    }
    /// Only where `terms` is there, or the rows are merely counted.
    [[nodiscard]] double rowsIn(std::size_t bin) const {
        return terms.empty() ? sums[bin] : terms[bin].count();
    }

    std::vector<double> sums;
    std::vector<double> allowances;     ///< for honest rounding; empty where there is none
    std::vector<Terms> terms;           ///< empty for counts, and after an `Addition`
    std::vector<std::uint64_t> changed; ///< for each fault, the rows that it relocated

    // Against the observed bins.
    std::vector<std::uint32_t> wrong;
    double missing = 0;
    double surplus = 0;

private:
    void finish(const Evidence& evidence, bool whole, const Model& model);
};

} // namespace segscope::diagnosis
