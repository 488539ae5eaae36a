// The diagnosis's second stage. A rule is fitted to a sample of the bins and checked on all of them. The bins
// that it gets wrong join the sample, and it is fitted again.
#include "core/diagnosis/rules/offers.h"
#include "core/diagnosis/rules/outcome.h"

namespace segscope::diagnosis {
namespace rules {
namespace {

/// How much of a list of bins to take into a sample.
struct Budget {
    std::size_t terms;
    std::size_t leastBins; ///< these are taken beyond that, as far as the size of the input warrants
};

constexpr Budget spanBudget{.terms = 4000, .leastBins = 32};
constexpr Budget classBudget{.terms = 30'000, .leastBins = 128};

class Sample {
public:
    /// About half of it is of bins that are right, which show where a rule must stop.
    Sample(const Equations& blank, Budget budget) : system_(blank), taken_(blank.groups.bins()) {
        constexpr std::size_t longInput = 1'000'000;
        const Groups& groups = blank.groups;
        std::vector<std::uint32_t> right;
        for (std::uint32_t bin = 0; bin < groups.bins(); ++bin) {
            if (groups.sizeOf(bin) != 0 && !blank.inquiry.isWrong(bin)) {
                right.push_back(bin);
            }
        }
        add(right, budget, false);
        std::vector<std::uint32_t> wrong = blank.inquiry.replay.wrong;
        add(wrong,
            {.terms = 2 * budget.terms - std::min(system_.terms.size(), budget.terms),
             .leastBins = right.size() < budget.leastBins ? 2 * budget.leastBins : budget.leastBins},
            true);
        // Where that was few bins, or a small part, the shortest of the others tell the most for their rows.
        if (system_.equations.size() <= 2 * budget.leastBins || groups.size() > longInput) {
            std::ranges::stable_sort(wrong, {}, [&](std::uint32_t bin) { return groups.sizeOf(bin); });
            wrong.resize(std::min(wrong.size(), 16 * budget.leastBins));
            add(wrong, {.terms = std::max(4 * budget.terms, groups.size() / 256), .leastBins = 0}, false);
        }
    }

    /// Takes bins in an order that is spread evenly over the list. With `atLeastOne`, that may be a long one.
    void add(std::span<const std::uint32_t> bins, Budget budget, bool atLeastOne) {
        constexpr std::uint64_t scatteringPrime = 2'654'435'761;
        constexpr std::size_t longestBin = 200'000;
        constexpr std::size_t inputOverSample = 64;
        const std::size_t enough = system_.terms.size() + budget.terms;
        const std::size_t most = std::clamp(system_.groups.size() / inputOverSample, 2 * budget.terms,
                                            std::max(longestBin, 2 * budget.terms));
        const std::size_t before = system_.terms.size();
        std::size_t added = 0;
        for (std::size_t i = 0;
             possible_ && i < bins.size() && (system_.terms.size() < enough || added < budget.leastBins);
             ++i) {
            const std::uint32_t bin = bins[i * scatteringPrime % bins.size()];
            const std::size_t size = system_.sizeOf(bin);
            if (!taken_[bin] &&
                system_.terms.size() - before + size <= (atLeastOne && added == 0 ? longestBin : most) &&
                system_.terms.size() <= longestBin) {
                taken_[bin] = true;

                ++added;
                possible_ = system_.add(bin);
            }
        }
    }

    /// False where one of its bins rules out every rule.
    [[nodiscard]] bool possible() const { return possible_; }
    [[nodiscard]] const Equations& system() const { return system_; }

private:
    Equations system_;
    std::vector<bool> taken_;
    bool possible_ = true;
};

/// With finite ends.
Rule withinInput(Rule rule, const Rows& rows) {
    for (Span& span : rule.spans) {
        span = {.lo = std::max(span.lo, 0.0),
                .hi = std::min(span.hi, static_cast<double>(rows.count)),
                .times = span.times};
    }
    return rule;
}

Confidence searchWith(const Equations& blank, std::optional<Fit> (*fitTo)(const Equations&), Budget budget) {
    constexpr int rounds = 5;
    Sample sample(blank, budget);
    std::size_t fitted = 0;
    for (int round = 0; round < rounds && sample.possible() && sample.system().equations.size() != fitted;
         ++round) {
        fitted = sample.system().equations.size();
        std::optional<Fit> fit = fitTo(sample.system());
        if (!fit) {
            break;
        }
        if (const std::optional<Rule> periodic = asPeriodic(withinInput(fit->rule, blank.inquiry.rows()));
            periodic && outcomeOf(blank, *periodic).misfits.empty()) {
            fit->rule = *periodic;
        }
        Outcome outcome = outcomeOf(blank, fit->rule);
        if (outcome.misfits.empty()) {
            return offerRule(blank, *fit, std::move(outcome.times));
        }
        sample.add(outcome.misfits, budget, true);
    }
    return Confidence::Unexplained;
}

bool findsExactRows(const Equations& blank) {
    return searchWith(blank, fitOneSpan, spanBudget) == Confidence::Exact ||
           offerSingleRows(blank) == Confidence::Exact ||
           searchWith(blank, fitClasses, classBudget) == Confidence::Exact;
}

} // namespace
} // namespace rules

void findRows(const Inquiry& inquiry) {
    const Groups* groups = inquiry.groups();
    // A mean is often a sum and a count from two kernels, of which only one is at fault.
    if (groups != nullptr && !rules::findsExactRows({inquiry, *groups, false}) &&
        inquiry.reduction().reduce == Reduce::Mean) {
        std::ignore = rules::findsExactRows({inquiry, *groups, true});
    }
}

} // namespace segscope::diagnosis
