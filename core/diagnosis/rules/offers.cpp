#include "core/diagnosis/rules/offers.h"

#include "core/diagnosis/rules/outcome.h"
#include "core/diagnosis/rules/phrases.h"
#include "core/diagnosis/rules/single_rows.h"
#include "core/support/text.h"

#include <format>
#include <set>

namespace segscope::diagnosis::rules {
namespace {

// How many bits more than it costs a rule must explain. Each halves the chance of a lucky fit.
constexpr double bitsForExact = 12;
constexpr double bitsForLikely = 6;
constexpr double bitsForExactRows = 9;

/// " That affects 97 of 25,000 rows."
std::string extentOf(const Equations& system, std::span<const std::uint8_t> times, bool wholeRows) {
    const Rows& rows = system.inquiry.rows();
    const auto values =
        static_cast<std::uint64_t>(std::ranges::count_if(times, [](std::uint8_t each) { return each != 1; }));
    const bool inRows = rows.width() == 1 || (wholeRows && rows.sharesIds());
    return std::format(" That affects {} of {}{}.", grouped(inRows ? values / rows.width() : values),
                       inRows ? counted(rows.dataRows(), "row") : counted(rows.count, "value"),
                       system.keepsDivisor ? ", in the sums and not in the counts that divide them" : "");
}

/// The rows, or else the values, as a rule that lists them.
Rule listOf(const Equations& system, const SingleRows& found) {
    const Rows& rows = system.inquiry.rows();
    std::vector<std::pair<std::uint64_t, int>> each;
    each.reserve(found.times.size());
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
std::optional<Rule> emptied(const Equations& system, Trait trait) {
    Rule rule{.key = {.trait = trait}, .spans = {}};
    std::set<double> classes;
    for (const std::uint32_t bin : system.inquiry.replay.wrong) {
        if (!system.inquiry.isEmpty(bin)) {
            return std::nullopt;
        }
        classes.insert(rule.key.of({.bin = bin}, system.groups, system.inquiry.rows()));
    }
    for (const double each : classes) {
        rule.append(each, 0);
    }
    return rule;
}

/// Rules that might pick the same rows as `list`, in fewer words.
std::vector<Rule> simplerThan(const Equations& system, const Rule& list) {
    const Rows& rows = system.inquiry.rows();
    const std::optional<Rule> segments = emptied(system, rows.arePoints() ? Trait::Bin : Trait::Segment);
    const bool oneRow = list.spans.size() == 1 && list.spans.front().hi == list.spans.front().lo + 1;
    std::vector<Rule> rules;
    for (const std::optional<Rule>& rule :
         {rows.width() > 1 ? emptied(system, Trait::Column) : std::nullopt,
          segments ? asPeriodic(*segments) : std::nullopt, asPeriodic(list),
          segments && segments->spans.size() <= list.spans.size() && !oneRow ? segments : std::nullopt}) {
        if (rule) {
            rules.push_back(*rule);
        }
    }
    return rules;
}

/// Whether the rows about the ends of a span may leave no mark, so that it could as well end among them.
bool couldEndElsewhere(const Equations& system, const Fit& fit) {
    const Inquiry& inquiry = system.inquiry;
    const Key key = fit.rule.key;
    const bool repeats = std::ranges::any_of(fit.rule.spans, [](const Span& span) { return span.times > 1; });
    const bool coarse = inquiry.evidence.precision.digits < precisions::float32.digits &&
                        (!inquiry.statistics.whole || !inquiry.sumsPlainly());
    if (key.isNumber()) {
        return (coarse && repeats) || (inquiry.reduction().picks() && fit.endsOddly);
    }
    // Any row of a segment is like another where the values are equal, or nearly so beside their rounding.
    if ((key.trait == Trait::Place || key.trait == Trait::PlaceFromEnd) &&
        (inquiry.statistics.constant() || (coarse && system.keepsDivisor))) {
        return true;
    }
    if (key.period != 0 || key.isYesOrNo()) {
        return false;
    }
    // Sorted rows that all count twice leave their mean as it was, and most rows leave no mark on an extreme.
    const bool isStretch = key.trait <= Trait::Position &&
                           fit.rule.spans.back().hi - fit.rule.spans.back().lo > (key.unit > 1 ? 0 : 1);
    if (isStretch && (inquiry.reduction().picks() ||
                      (repeats && inquiry.reduction().reduce == Reduce::Mean && !system.keepsDivisor))) {
        return true;
    }
    return fit.endsOddly && (inquiry.reduction().picks() || (coarse && key.trait == Trait::Segment));
}

} // namespace

Confidence offerRule(const Equations& system, const Fit& fit, std::vector<std::uint8_t> times) {
    const Key key = fit.rule.key;
    const double bits = fit.evidence - fit.cost;
    if (bits < bitsForLikely) {
        return Confidence::Unexplained;
    }
    const bool sure = bits >= bitsForExact && !fit.rivalled && !couldEndElsewhere(system, fit);
    const bool wholeRows = key.trait != Trait::Position && key.trait != Trait::Column &&
                           key.trait != Trait::Bin && !key.isNumber();
    Finding finding = findingOf(fit.rule, system.inquiry.rows());
    finding.explanation +=
        '.' + extentOf(system, times, wholeRows) +
        (fit.rivalled ? " Other rows would give the same output, so these may not be the ones." : "");
    finding.confidence = sure ? Confidence::Exact : Confidence::Likely;
    Selection selection{
        .times = nullptr, .keepsDivisor = system.keepsDivisor, .profile = profileOf(system, key, times)};
    if ((key.trait == Trait::BeforeTwin || key.trait == Trait::AfterTwin) &&
        finding.cause == Cause::RowsSkipped) {
        selection.behind =
            raceThat(std::format("Where rows in a group of {} share a bin, only one of them counts, as "
                                 "when threads read it, add and write it back together; {}.",
                                 grouped(key.unit), system.inquiry.example(system.inquiry.worstBin())));
    }
    selection.times = std::make_shared<const std::vector<std::uint8_t>>(std::move(times));
    return system.inquiry.offer({.finding = finding, .effect = std::move(selection)})
               ? finding.confidence
               : Confidence::Unexplained;
}

Confidence offerSingleRows(const Equations& system) {
    const Inquiry& inquiry = system.inquiry;
    constexpr std::size_t fewSpans = 5;
    constexpr std::uint64_t fewColumns = 3;
    const std::optional<SingleRows> found = findSingleRows(system);
    if (!found || found->evidence < bitsForLikely) {
        return Confidence::Unexplained;
    }
    const Rule list = listOf(system, *found);
    for (const Rule& simpler : simplerThan(system, list)) {
        if (Outcome outcome = outcomeOf(system, simpler); outcome.misfits.empty()) {
            return offerRule(system,
                             {.rule = simpler, .evidence = found->evidence + bitsForExact - bitsForExactRows},
                             std::move(outcome.times));
        }
    }
    auto times = std::make_shared<std::vector<std::uint8_t>>(system.inquiry.rows().count, 1);
    for (const auto& [position, added] : found->times) {
        (*times)[position] = added;
    }
    Finding finding = findingOf(list, system.inquiry.rows());
    const bool scattered = list.spans.size() > fewSpans;
    finding.explanation +=
        (scattered ? ", by no rule that was tried." : ".") +
        (found->times.size() > system.inquiry.rows().width()
             ? extentOf(system, *times, list.key.trait == Trait::Row)
             : "") +
        (found->rivalled ? " Other rows would give the same output, so these may not all be the ones." : "");
    finding.fix = scattered ? "Look for what these rows share: a flag, a mask, or the thread that takes them."
                            : finding.fix;
    // Where several rows went at random, coarse rounding may hide the loss of a small one.
    const bool couldHide =
        inquiry.evidence.precision.digits < precisions::float32.digits && list.spans.size() > 1 &&
        (!inquiry.sumsPlainly() || (!inquiry.statistics.whole && inquiry.rows().width() < fewColumns));
    finding.confidence = found->evidence >= bitsForExactRows && !found->rivalled && !couldHide
                             ? Confidence::Exact
                             : Confidence::Likely;
    const bool fits =
        system.inquiry.offer({.finding = finding,
                              .effect = Selection{.times = times,
                                                  .keepsDivisor = system.keepsDivisor,
                                                  .behind = scattered && finding.cause == Cause::RowsSkipped
                                                                ? signsOfRace(system.inquiry)
                                                                : std::nullopt}});
    return fits ? finding.confidence : Confidence::Unexplained;
}

} // namespace segscope::diagnosis::rules
