// The diagnosis's second stage. A rule is fitted to a sample of the bins and checked on all of them. The bins
// that it gets wrong join the sample, and it is fitted again.
#include "core/diagnosis/joint_errors.h"
#include "core/diagnosis/rules/phrases.h"
#include "core/diagnosis/rules/search.h"
#include "core/diagnosis/rules/single_rows.h"
#include "core/support/text.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <format>
#include <mutex>
#include <set>

namespace segscope::diagnosis {
namespace rules {
namespace {

// How many bits more than it costs a rule must explain. Each halves the chance of a lucky fit.
constexpr double bitsForExact = 12;
constexpr double bitsForLikely = 6;
constexpr double bitsForExactRows = 9;

struct Budget {
    std::size_t terms;
    std::size_t leastBins; ///< these are taken, however many rows they have, up to `mostTerms`
};

constexpr std::size_t mostTerms = 400'000;
constexpr Budget spanBudget{.terms = 4000, .leastBins = 32};
constexpr Budget classBudget{.terms = 30'000, .leastBins = 128};

/// Takes bins in an order that is spread evenly over the list. False where one of them rules out every rule.
bool addSpread(Equations& sample, std::span<const std::uint32_t> bins, Budget budget,
               std::vector<bool>& taken) {
    constexpr std::uint64_t scatteringPrime = 2'654'435'761;
    const std::size_t enough = sample.terms.size() + budget.terms;
    std::size_t rows = 0;
    for (std::size_t i = 0, added = 0;
         i < bins.size() && (sample.terms.size() < enough || added < budget.leastBins); ++i) {
        const std::uint32_t bin = bins[i * scatteringPrime % bins.size()];
        if (taken[bin] ||
            (rows + sample.groups.sizeOf(bin) > mostTerms / 2 && !sample.inquiry.reduction().picks())) {
            continue;
        }
        taken[bin] = true;
        rows += sample.groups.sizeOf(bin);
        ++added;
        if (!sample.add(bin)) {
            return false;
        }
    }
    return true;
}

/// What a rule does to all the rows.
struct Outcome {
    std::vector<std::uint8_t> times;
    std::vector<std::uint32_t> misfits; ///< the bins that it does not explain
};

class RowSearch {
public:
    RowSearch(const Inquiry& inquiry, const Groups& groups, bool keepsDivisor)
        : inquiry_(inquiry), groups_(groups), keepsDivisor_(keepsDivisor) {
        for (std::uint32_t bin = 0; bin < groups.bins(); ++bin) {
            if (groups.sizeOf(bin) != 0 && !inquiry.isWrong(bin)) {
                right_.push_back(bin);
            }
        }
    }

    /// Tells whether it found an exact account.
    [[nodiscard]] bool run() const {
        return searchWith(fitOneSpan, spanBudget) == Confidence::Exact || offerSingleRows() ||
               searchWith(fitClasses, classBudget) == Confidence::Exact;
    }

private:
    [[nodiscard]] Confidence searchWith(std::optional<Fit> (*fitTo)(const Equations&), Budget budget) const {
        constexpr int rounds = 5;
        Equations sample(inquiry_, groups_, keepsDivisor_);
        std::vector<bool> taken(groups_.bins());
        // Where most bins are wrong, there are too few right ones to fill their half.
        bool possible = addSpread(sample, right_, budget, taken);
        const Budget rest{.terms = 2 * budget.terms - std::min(sample.terms.size(), budget.terms),
                          .leastBins =
                              right_.size() < budget.leastBins ? 2 * budget.leastBins : budget.leastBins};
        possible = possible && addSpread(sample, inquiry_.replay.wrong, rest, taken);
        // Where that was few bins, the shortest of the others tell the most for their rows.
        if (sample.equations.size() <= 2 * budget.leastBins) {
            std::vector<std::uint32_t> shortest = inquiry_.replay.wrong;
            std::ranges::stable_sort(shortest, {}, [&](std::uint32_t bin) { return groups_.sizeOf(bin); });
            shortest.resize(std::min(shortest.size(), 8 * budget.leastBins));
            possible =
                possible && addSpread(sample, shortest, {.terms = 4 * budget.terms, .leastBins = 0}, taken);
        }
        for (int round = 0; possible && round < rounds; ++round) {
            std::optional<Fit> fit = fitTo(sample);
            if (!fit) {
                break;
            }
            if (const std::optional<Rule> periodic = asPeriodic(withinInput(fit->rule));
                periodic && outcomeOf(*periodic).misfits.empty()) {
                fit->rule = *periodic;
            }
            Outcome outcome = outcomeOf(fit->rule);
            if (outcome.misfits.empty()) {
                return offer(*fit, std::move(outcome.times));
            }
            const std::size_t before = sample.equations.size();
            possible = addSpread(sample, outcome.misfits, budget, taken) && sample.equations.size() != before;
        }
        return Confidence::Unexplained;
    }

    /// With finite ends.
    [[nodiscard]] Rule withinInput(Rule rule) const {
        for (Span& span : rule.spans) {
            span = {.lo = std::max(span.lo, 0.0),
                    .hi = std::min(span.hi, static_cast<double>(inquiry_.rows().count)),
                    .times = span.times};
        }
        return rule;
    }

    [[nodiscard]] Outcome outcomeOf(const Rule& rule) const {
        const Rows& rows = inquiry_.rows();
        const double most = std::max(std::ranges::max(rule.spans, {}, &Span::times).times, 1);
        const double limit = most * JointErrors::sigmaLimit(static_cast<double>(groups_.bins()));
        Outcome outcome{.times = std::vector<std::uint8_t>(rows.count, 1), .misfits = {}};
        std::mutex mutex;
        inquiry_.progress(0, rows.count);
        tbb::parallel_for(
            tbb::blocked_range<std::uint32_t>(0, static_cast<std::uint32_t>(groups_.bins())),
            [&](const tbb::blocked_range<std::uint32_t>& bins) {
                Equations own(inquiry_, groups_, keepsDivisor_);
                std::vector<std::uint32_t> misfits;
                std::vector<std::uint8_t> times;
                for (std::uint32_t bin = bins.begin(); bin != bins.end(); ++bin) {
                    const std::span positions = groups_.positionsIn(bin);
                    times.resize(positions.size());
                    for (std::uint32_t place = 0; place < positions.size(); ++place) {
                        times[place] = static_cast<std::uint8_t>(
                            rule.timesFor(rule.key.of({.bin = bin, .place = place}, groups_, rows)));
                        if (times[place] != 1) {
                            outcome.times[positions[place]] = times[place];
                        }
                    }
                    own.clear();
                    bool fits = own.add(bin);
                    for (std::size_t i = 0; const double left : own.residualsUnder([&](std::size_t term) {
                             return times[own.terms[term].member.place];
                         })) {
                        fits = fits && std::abs(left) <= limit * own.equations[i++].sigma;
                    }
                    if (!fits) {
                        misfits.push_back(bin);
                    }
                }
                const std::scoped_lock lock(mutex);
                outcome.misfits.insert(outcome.misfits.end(), misfits.begin(), misfits.end());
            });
        std::ranges::sort(outcome.misfits);
        return outcome;
    }

    [[nodiscard]] std::optional<Profile> profileOf(Key key, std::span<const std::uint8_t> times) const {
        constexpr std::size_t mostRows = std::size_t{1} << 21U; // enough for a chart
        const std::optional<std::string> label = axisOf(key);
        if (!label) {
            return std::nullopt;
        }
        std::vector<std::pair<double, int>> all;
        for (std::uint32_t bin = 0; bin < groups_.bins(); ++bin) {
            const bool byBin = key.trait >= Trait::Segment && key.trait <= Trait::Bin;
            const std::size_t size = groups_.sizeOf(bin);
            const bool thinned = groups_.size() > mostRows;
            const std::size_t shown = !thinned || bin % (groups_.size() / mostRows * 2 + 1) == 0 ? size : 0;
            for (std::uint32_t place = 0; place < (thinned && byBin ? std::min<std::size_t>(size, 1) : shown);
                 ++place) {
                all.emplace_back(key.of({.bin = bin, .place = place}, groups_, inquiry_.rows()),
                                 times[groups_.positionsIn(bin)[place]]);
            }
        }
        if (all.empty()) {
            return std::nullopt;
        }
        const auto [least, greatest] = std::ranges::minmax(all);
        const Interval range =
            key.isNumber() ? Interval{.lo = least.first, .hi = greatest.first}
                           : Interval{.lo = 0, .hi = key.period != 0 ? key.period : greatest.first + 1};
        const double length = range.hi - range.lo;
        if (!std::isnormal(length)) {
            return std::nullopt;
        }
        const double count =
            key.isNumber() ? Profile::maxStretches / 4.0 : std::min<double>(length, Profile::maxStretches);
        Profile profile{.label = *label,
                        .range = {.lo = range.lo * key.unit, .hi = range.hi * key.unit},
                        .stretches = std::vector<Stretch>(static_cast<std::size_t>(count))};
        for (const auto& [of, added] : all) {
            profile
                .stretches[static_cast<std::size_t>(std::min((of - range.lo) * count / length, count - 1))] +=
                {.kept = added == 1 ? 1 : 0, .lost = added == 0 ? 1 : 0, .repeated = added > 1 ? 1 : 0};
        }
        return profile;
    }

    /// " That affects 97 of 25,000 rows."
    [[nodiscard]] std::string extentOf(std::span<const std::uint8_t> times, bool wholeRows) const {
        const Rows& rows = inquiry_.rows();
        const auto values = static_cast<std::uint64_t>(
            std::ranges::count_if(times, [](std::uint8_t each) { return each != 1; }));
        const bool inRows = rows.width() == 1 || (wholeRows && rows.sharesIds());
        return std::format(" That affects {} of {}{}.", grouped(inRows ? values / rows.width() : values),
                           inRows ? counted(rows.dataRows(), "row") : counted(rows.count, "value"),
                           keepsDivisor_ ? ", in the sums and not in the counts that divide them" : "");
    }

    [[nodiscard]] Confidence offer(const Fit& fit, std::vector<std::uint8_t> times) const {
        const Key key = fit.rule.key;
        const double bits = fit.evidence - fit.cost;
        if (bits < bitsForLikely) {
            return Confidence::Unexplained;
        }
        const bool sure =
            bits >= bitsForExact && !fit.rivalled && !(fit.guessesBounds && inquiry_.reduction().picks());
        const bool wholeRows = key.trait != Trait::Position && key.trait != Trait::Column &&
                               key.trait != Trait::Bin && !key.isNumber();
        Finding finding = findingOf(fit.rule, inquiry_.rows());
        finding.explanation +=
            '.' + extentOf(times, wholeRows) +
            (fit.rivalled ? " Other rows would give the same output, so these may not be the ones." : "");
        finding.confidence = sure ? Confidence::Exact : Confidence::Likely;
        Selection selection{
            .times = nullptr, .keepsDivisor = keepsDivisor_, .profile = profileOf(key, times)};
        if ((key.trait == Trait::BeforeTwin || key.trait == Trait::AfterTwin) &&
            finding.cause == Cause::RowsSkipped) {
            selection.behind =
                raceThat(std::format("Where rows in a group of {} share a bin, only one of them counts, as "
                                     "when threads read it, add and write it back together; {}.",
                                     grouped(key.unit), inquiry_.example(inquiry_.worstBin())));
        }
        selection.times = std::make_shared<const std::vector<std::uint8_t>>(std::move(times));
        return inquiry_.offer({.finding = finding, .effect = std::move(selection)}) ? finding.confidence
                                                                                    : Confidence::Unexplained;
    }

    /// The rows, or else the values, as a rule that lists them.
    [[nodiscard]] Rule listOf(const SingleRows& found) const {
        const Rows& rows = inquiry_.rows();
        std::vector<std::pair<std::uint64_t, int>> each;
        for (const auto& [position, times] : found.times) {
            each.emplace_back(rows.rowOf(position), times);
        }
        std::ranges::sort(each);
        each.erase(std::ranges::unique(each).begin(), each.end());
        Rule rule;
        if (each.size() * rows.width() != found.times.size()) {
            rule.key.trait = Trait::Position;
            each.assign(found.times.begin(), found.times.end());
        }
        for (const auto& [index, times] : each) {
            rule.append(static_cast<double>(index), times);
        }
        return rule;
    }

    /// The wrong bins' segments or columns, where those bins are all empty.
    [[nodiscard]] std::optional<Rule> emptied(Trait trait) const {
        Rule rule{.key = {.trait = trait}, .spans = {}};
        std::set<double> classes;
        for (const std::uint32_t bin : inquiry_.replay.wrong) {
            if (!inquiry_.isEmpty(bin)) {
                return std::nullopt;
            }
            classes.insert(rule.key.of({.bin = bin}, groups_, inquiry_.rows()));
        }
        for (const double each : classes) {
            rule.append(each, 0);
        }
        return rule;
    }

    /// Rules that might pick the same rows as `list`, in fewer words.
    [[nodiscard]] std::vector<Rule> simplerThan(const Rule& list) const {
        const Rows& rows = inquiry_.rows();
        const std::optional<Rule> segments = emptied(rows.arePoints() ? Trait::Bin : Trait::Segment);
        const bool oneRow = list.spans.size() == 1 && list.spans.front().hi == list.spans.front().lo + 1;
        std::vector<Rule> rules;
        for (const std::optional<Rule>& rule :
             {rows.width() > 1 ? emptied(Trait::Column) : std::nullopt,
              segments ? asPeriodic(*segments) : std::nullopt, asPeriodic(list),
              segments && segments->spans.size() <= list.spans.size() && !oneRow ? segments : std::nullopt}) {
            if (rule) {
                rules.push_back(*rule);
            }
        }
        return rules;
    }

    [[nodiscard]] bool offerSingleRows() const {
        constexpr std::size_t fewSpans = 5;
        constexpr std::uint64_t fewColumns = 3;
        const std::optional<SingleRows> found = findSingleRows(Equations(inquiry_, groups_, keepsDivisor_));
        if (!found || found->evidence < bitsForLikely) {
            return false;
        }
        const Rule list = listOf(*found);
        for (const Rule& simpler : simplerThan(list)) {
            if (Outcome outcome = outcomeOf(simpler); outcome.misfits.empty()) {
                return offer({.rule = simpler, .evidence = found->evidence + bitsForExact - bitsForExactRows},
                             std::move(outcome.times)) == Confidence::Exact;
            }
        }
        auto times = std::make_shared<std::vector<std::uint8_t>>(inquiry_.rows().count, 1);
        for (const auto& [position, added] : found->times) {
            (*times)[position] = added;
        }
        Finding finding = findingOf(list, inquiry_.rows());
        const bool scattered = list.spans.size() > fewSpans;
        finding.explanation +=
            (scattered ? ", by no rule that was tried." : ".") +
            (found->times.size() > inquiry_.rows().width() ? extentOf(*times, list.key.trait == Trait::Row)
                                                           : "") +
            (found->rivalled ? " Other rows would give the same output, so these may not all be the ones."
                             : "");
        finding.fix = scattered
                          ? "Look for what these rows share: a flag, a mask, or the thread that takes them."
                          : finding.fix;
        // Where several rows went at random, coarse rounding may hide the loss of a small one.
        const bool couldHide = inquiry_.evidence.precision.digits < precisions::float32.digits &&
                               !inquiry_.statistics.whole && list.spans.size() > 1 &&
                               inquiry_.rows().width() < fewColumns;
        finding.confidence = found->evidence >= bitsForExactRows && !found->rivalled && !couldHide
                                 ? Confidence::Exact
                                 : Confidence::Likely;
        const bool fits =
            inquiry_.offer({.finding = finding,
                            .effect = Selection{.times = times,
                                                .keepsDivisor = keepsDivisor_,
                                                .behind = scattered && finding.cause == Cause::RowsSkipped
                                                              ? signsOfRace(inquiry_)
                                                              : std::nullopt}});
        return fits && finding.confidence == Confidence::Exact;
    }

    const Inquiry& inquiry_;
    const Groups& groups_;
    bool keepsDivisor_; ///< as `Selection::keepsDivisor`

    std::vector<std::uint32_t> right_; ///< the bins that have rows, and fit
};

} // namespace
} // namespace rules

void findRows(const Inquiry& inquiry) {
    const Groups* groups = inquiry.groups();
    // A mean is often a sum and a count from two kernels, of which only one is at fault.
    if (groups != nullptr && !rules::RowSearch(inquiry, *groups, false).run() &&
        inquiry.reduction().reduce == Reduce::Mean) {
        std::ignore = rules::RowSearch(inquiry, *groups, true).run();
    }
}

} // namespace segscope::diagnosis
