#pragma once

#include "core/diagnosis/arithmetic.h"
#include "core/diagnosis/model.h"

namespace segscope::diagnosis {

/// What a model makes of the rows.
struct Replay {
    Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
           const Progress& progress);

    /// The same as the replay of `model`, which is that of `before` and then `last`: routes, a store, or
    /// another divisor. It reads no rows, and needs `before` to add plainly.
    Replay(const Evidence& evidence, const RowStatistics& statistics, const Model& model,
           const Replay& before, std::span<const Fault> last);

    /// Judges the bins again, each by `allowanceFor(its value)` alone.
    void holdTo(const Evidence& evidence, const std::function<double(double)>& allowanceFor);

    [[nodiscard]] double allowance(std::size_t bin) const { return allowances.empty() ? 0 : allowances[bin]; }
    [[nodiscard]] bool fits(std::size_t bin, double observed) const {
        return within(allowance(bin), sums[bin], observed);
    }
    /// An initial value that is added counts as one.
    [[nodiscard]] double rowsIn(std::size_t bin) const {
        return terms.empty() ? cells[bin].rows : terms[bin].count();
    }

    std::vector<double> sums;           ///< what each bin holds, whatever the reduction
    std::vector<double> allowances;     ///< for honest rounding; empty where there is none
    std::vector<Terms> terms;           ///< of sums and means, except counts and those of an `Addition`
    std::vector<Running> cells;         ///< of the rest
    std::vector<std::uint64_t> changed; ///< for each fault, the rows that it relocated

    // Against the observed bins.
    std::vector<std::uint32_t> wrong;
    double missing = 0;
    double surplus = 0;

private:
    [[nodiscard]] Expectation expect(std::size_t bin, double observed, const Arithmetic& arithmetic,
                                     const Reduction& reduction, const Model& model) const;
    [[nodiscard]] Expectation expectStored(std::size_t bin, double observed, const Arithmetic& arithmetic,
                                           const Model& model, const Reduction& reduction,
                                           const Store& store) const;
    void findWrong(const Evidence& evidence);
    void finish(const Evidence& evidence, const Arithmetic& arithmetic, const Model& model);
};

} // namespace segscope::diagnosis
