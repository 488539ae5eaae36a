#include "core/diagnosis/diagnosis.h"

#include "core/diagnosis/inquiry.h"
#include "core/diagnosis/scan.h"
#include "core/support/text.h"

#include <format>
#include <utility>

namespace segscope::diagnosis {

namespace {

/// Those that must read the rows even to know whether they are needed come last.
constexpr std::array suspects{
    suspectOverrun, suspectOverwrite,     suspectSaturation, suspectIntegerWrap, suspectNotCleared,
    suspectScaled,  suspectLayout,        suspectUpperEdge,  suspectIdRules,     suspectBadIds,
    suspectNan,     suspectIndexOverflow, suspectRounding,   suspectPrefix,      suspectEdgeRounding,
};

/// These need the rows grouped by bin, and are asked only about the correct kernel.
constexpr std::array firstFaultSuspects{suspectWrongType, suspectMisread, suspectReduction, suspectOffByOne,
                                        suspectCancellation};

/// How many leads each round hands to the next.
constexpr std::array<std::size_t, 3> leadsKept{3, 2, 0};

/// Fewer are kept on a large grid: a lead holds 8 bytes for each bin of a count, and 80 for one of a sum.
constexpr std::size_t maxLeadBins = std::size_t{1} << 26U;
constexpr std::size_t maxWeightedLeadBins = std::size_t{1} << 23U;

constexpr double clearAllowances = 4;           ///< an error of more allowances than this is not rounding
constexpr std::size_t decisiveImprovement = 10; ///< a fault that divides the error by this explains most
constexpr double minTellingAmount = 10;         ///< a smaller change in whole sums could match by chance

/// A model that gets closer to the observed bins, but not all the way.
struct Lead {
    Model model;
    Replay replay;
    bool supported = true; ///< each of its faults would be worth naming, were the rest never explained
    bool leavesOnlyLosses = false; ///< it accounts for all the surplus, which a race could not
    mutable std::optional<Groups> groups{};

    [[nodiscard]] auto rank() const {
        return std::tuple(!supported, replay.wrong.size(), replay.missing + replay.surplus);
    }
};

/// A model that accounts for every bin.
struct Account {
    Model model;
    std::vector<std::uint64_t> changed;
    bool exact = false;
    std::size_t supportedFaults = 0;

    [[nodiscard]] auto rank() const {
        return std::tuple(!exact, exact ? 0 : -static_cast<int>(supportedFaults), model.faults().size());
    }
};

struct Conclusion {
    std::vector<Finding> findings; ///< none where the correct kernel fits
    std::optional<Model> exact;    ///< the first account's model, if that is exact
};

/// What a fault did to the bins whose replay it changed.
struct Impact {
    Impact(const Evidence& evidence, const Replay& before, const Replay& after) {
        for (std::size_t bin = 0; bin < after.sums.size(); ++bin) {
            const double observed = evidence.observed[bin];
            const bool fits = after.fits(bin, observed);
            mass += std::isfinite(after.sums[bin]) ? std::abs(after.sums[bin]) : 0;
            if (!before.fits(bin, after.sums[bin]) || fits != before.fits(bin, observed)) {
                ++bins;
                mended += fits ? 1 : 0;
                size += std::abs(after.sums[bin] - before.sums[bin]);
                left += fits ? 0 : std::abs(after.sums[bin] - observed);
                clear = clear || !within(clearAllowances * after.allowance(bin), before.sums[bin], observed);
            }
        }
    }

    std::size_t bins = 0;
    std::size_t mended = 0;
    double size = 0;
    double left = 0;    ///< of the difference in those bins
    double mass = 0;    ///< in all the bins
    bool clear = false; ///< somewhere it mends far more than rounding could
};

/// Looks for the fewest faults whose replay gives the observed bins.
class FaultSearch {
public:
    FaultSearch(const Evidence& evidence, RowStatistics statistics, const Progress& progress)
        : evidence_(evidence), progress_(progress), statistics_(std::move(statistics)) {}

    /// `right` is the replay of the correct kernel.
    Conclusion run(Replay right) {
        std::vector<Lead> leads;
        leads.push_back({.model = {}, .replay = std::move(right)});
        if (leads.front().replay.wrong.empty()) {
            return {.findings = {}, .exact = Model()};
        }
        std::vector<Finding> closest;
        auto closestRank = leads.front().rank();
        for (const std::size_t kept : leadsKept) {
            kept_ = std::min(kept, (evidence_.rows.weighted ? maxWeightedLeadBins : maxLeadBins) /
                                       evidence_.observed.size());
            for (const Lead& lead : leads) {
                if (lead.supported && (closest.empty() || lead.rank() < closestRank)) {
                    closest = findingsOf(lead.model, lead.replay.changed, false);
                    closest.push_back(remainderOf(inquiryOf(lead)));
                    closest.back().relation = closest.size() > 1 ? Relation::And : Relation::First;
                    closestRank = lead.rank();
                }
                question(lead);
                lead.groups.reset();
            }
            leads = proved() ? std::vector<Lead>() : std::exchange(next_, {});
        }
        return accounts_.empty() ? Conclusion{.findings = closest, .exact = {}} : conclude();
    }

private:
    [[nodiscard]] bool proved() const { return std::ranges::any_of(accounts_, &Account::exact); }

    [[nodiscard]] Inquiry inquiryOf(const Lead& lead) {
        return {.evidence = evidence_,
                .statistics = statistics_,
                .model = lead.model,
                .replay = lead.replay,
                .progress = progress_,
                .tryTogether = [this, &lead](std::span<const Fault> faults) { return attempt(lead, faults); },
                .proved =
                    [this, &lead] {
                        return proved() || (!next_.empty() && next_.front().supported &&
                                            next_.front().model.find<Route>() != nullptr &&
                                            next_.front().replay.wrong.size() <
                                                lead.replay.wrong.size() / decisiveImprovement);
                    },
                .groups = [this, &lead]() -> const Groups* {
                    const auto keepsRows = [](const Fault& fault) {
                        return std::holds_alternative<Prefix>(fault.effect) ||
                               std::holds_alternative<Relocation>(fault.effect) ||
                               std::holds_alternative<Route>(fault.effect) ||
                               std::holds_alternative<Reducing>(fault.effect) ||
                               std::holds_alternative<Misread>(fault.effect);
                    };
                    if (evidence_.rows.count > Groups::maxRows ||
                        !std::ranges::all_of(lead.model.faults(), keepsRows)) {
                        return nullptr;
                    }
                    return lead.groups ? &*lead.groups
                                       : &lead.groups.emplace(evidence_.rows, lead.model, progress_);
                }};
    }

    void question(const Lead& lead) {
        if (proved()) {
            return;
        }
        const Inquiry inquiry = inquiryOf(lead);
        if (evidence_.rows.count == 0) {
            suspectNotCleared(inquiry);
            return;
        }
        const bool first = lead.model.faults().empty();
        const std::size_t known = accounts_.size();
        if (first) {
            suspectNeverWritten(inquiry);
        }
        // Nearly any two faults could leave an output untouched between them.
        if (accounts_.size() != known) {
            if (!inquiry.reduction().adds()) {
                suspectReduction(inquiry);
            }
            return;
        }
        for (const auto suspect : suspects) {
            suspect(inquiry);
        }
        for (const auto suspect : firstFaultSuspects) {
            if (first && !proved()) {
                suspect(inquiry);
            }
        }
        if (!proved() && lead.supported && searchesForRows_-- > 0) {
            findRows(inquiry);
        }
        // A race is the last resort, since nearly any loss could be one.
        const bool replayed = std::ranges::any_of(
            accounts_, [](const Account& account) { return account.model.find<Signature>() == nullptr; });
        if (!replayed && (lead.supported || lead.leavesOnlyLosses)) {
            suspectRace(inquiry);
        }
    }

    bool attempt(const Lead& lead, std::span<const Fault> faults) {
        Model model = lead.model;
        for (const Fault& fault : faults) {
            if (model.has(fault.finding.cause) && !std::holds_alternative<Prefix>(fault.effect)) {
                return false;
            }
            model = model.with(fault);
        }
        const std::size_t supportedFaults = lead.supported ? lead.model.faults().size() : 0;
        const bool certain = std::ranges::all_of(
            model.faults(), [](const Fault& fault) { return fault.finding.confidence == Confidence::Exact; });
        if (const auto* signature = model.find<Signature>()) {
            // A signature accounts for nearly anything, so it is no evidence for the faults before it.
            const bool believed = lead.supported || (lead.leavesOnlyLosses && model.has(Cause::Race));
            if (believed) {
                accounts_.push_back({.model = model,
                                     .changed = lead.replay.changed,
                                     .exact = certain && signature->proof,
                                     .supportedFaults = supportedFaults});
            }
            return believed;
        }

        const Fault& fault = faults.front();
        const Inquiry inquiry = inquiryOf(lead);
        if (std::holds_alternative<Relocation>(fault.effect) && sampleRefutes(inquiry, model)) {
            return false;
        }
        const bool onGrid = inquiry.addsPlainly() && (std::holds_alternative<Route>(fault.effect) ||
                                                      std::holds_alternative<Store>(fault.effect));
        Replay replay = onGrid ? Replay(evidence_, statistics_, model, lead.replay, faults)
                               : Replay(evidence_, statistics_, model, progress_);
        const Impact impact(evidence_, lead.replay, replay);
        if (replay.wrong.empty()) {
            // Rounding is the one fault whose whole effect lies within the allowance. A selection has weighed
            // its own evidence.
            const bool shown = impact.clear || fault.finding.cause == Cause::Rounding ||
                               std::holds_alternative<Selection>(fault.effect);
            accounts_.push_back({.model = model,
                                 .changed = replay.changed,
                                 .exact = certain && !isSlight(lead.replay, fault) && shown,
                                 .supportedFaults = supportedFaults});
            return true;
        }
        if (!std::holds_alternative<Selection>(fault.effect)) {
            follow(lead, {.model = std::move(model), .replay = std::move(replay)}, fault, impact);
        }
        return false;
    }

    /// Whether the error is too small to prove the fault. Some narrow type will match a bin or two that are a
    /// few rows out by chance, so such a match counts only for the output's own type.
    [[nodiscard]] bool isSlight(const Replay& before, const Fault& fault) const {
        constexpr std::uint64_t tinyInputRows = 20; // so few rows can only give a small error
        // Extremes are much alike, so bins that are merely empty do not show that any rows moved.
        if (evidence_.rows.reduction.picks() && (std::holds_alternative<Route>(fault.effect) ||
                                                 std::holds_alternative<Relocation>(fault.effect))) {
            return std::cmp_less(std::ranges::count_if(before.wrong,
                                                       [&](std::uint32_t bin) {
                                                           return !within(
                                                               0, evidence_.observed[bin],
                                                               evidence_.rows.reduction.finish({}, bin));
                                                       }),
                                 minTellingBins);
        }
        const bool onSums =
            std::holds_alternative<Addition>(fault.effect) || std::holds_alternative<Store>(fault.effect);
        const bool ownType = fault.finding.parameter.name == "significand_bits" &&
                             std::cmp_equal(fault.finding.parameter.value, evidence_.precision.digits);
        const bool smallError =
            before.wrong.size() < minTellingBins && before.missing + before.surplus < minTellingAmount;
        return onSums && !ownType && statistics_.whole && smallError && evidence_.rows.count > tinyInputRows;
    }

    /// Keeps a lead for the next round, if it is among the best.
    void follow(const Lead& from, Lead lead, const Fault& fault, const Impact& impact) {
        constexpr std::size_t minMendedFifths = 3; // of the bins that the fault changes
        constexpr double minChangeOverResidue = 5;
        constexpr double minLargeChange = 100;
        constexpr double maxResidueShare = 0.5; // of all that the bins hold
        constexpr double closerShare = 0.75;    // of the distance before the fault
        const Replay& before = from.replay;
        const Replay& after = lead.replay;
        const double distance = after.missing + after.surplus;
        const double was = before.missing + before.surplus;
        const bool mends = impact.mended != 0 && 5 * impact.mended >= minMendedFifths * impact.bins;
        const bool telling =
            impact.mended >= minTellingBins || impact.size >= minTellingAmount || !statistics_.whole;
        // A fitted length or count brings almost any output closer, so only mended bins are evidence.
        const bool fitted =
            std::holds_alternative<Prefix>(fault.effect) || std::holds_alternative<Padding>(fault.effect);
        const bool certain = fault.finding.confidence == Confidence::Exact;
        const bool leavesLittle =
            impact.left <= impact.size / minChangeOverResidue && distance <= maxResidueShare * impact.mass;
        const bool explainsItsBins =
            mends && telling && leavesLittle && (certain || impact.mended >= minTellingBins);
        const bool explainsMostError = !fitted && !std::holds_alternative<Addition>(fault.effect) &&
                                       certain && impact.bins >= minTellingBins &&
                                       impact.size >= minLargeChange && distance < was / decisiveImprovement;
        // These say something of every bin, which is untrue while some are still wrong.
        const auto* padding = std::get_if<Padding>(&fault.effect);
        const bool sweeping =
            (padding != nullptr && !padding->repeats.empty()) ||
            std::holds_alternative<Store>(fault.effect) || std::holds_alternative<Reducing>(fault.effect) ||
            std::holds_alternative<Misread>(fault.effect) || fault.finding.cause == Cause::Overwrite ||
            fault.finding.cause == Cause::Rounding;
        // A rule that takes rows from all over the input also loses a tail, and leaves some bin at a round
        // number.
        const bool aSmallPart = !std::holds_alternative<Relocation>(fault.effect) && !fault.promising &&
                                2 * after.wrong.size() > before.wrong.size();
        const bool supported = !sweeping && !aSmallPart && (explainsItsBins || explainsMostError);
        const bool closer =
            mends || distance < closerShare * was || (after.surplus < before.surplus / 2 && distance < was);
        if (impact.bins == 0 || (statistics_.whole && std::holds_alternative<Rounding>(fault.effect)) ||
            !(supported || fault.promising || (certain && closer))) {
            return;
        }
        lead.supported = from.supported && supported;
        lead.leavesOnlyLosses = from.supported && std::holds_alternative<Relocation>(fault.effect) &&
                                before.surplus >= minTellingAmount && after.surplus == 0 &&
                                after.missing < before.missing + before.surplus;

        const auto rival = std::ranges::find_if(next_, [&](const Lead& other) {
            return other.model.faults().size() == lead.model.faults().size() &&
                   std::ranges::all_of(
                       lead.model.faults(),
                       [&](const Fault& each) { return other.model.has(each.finding.cause); }) &&
                   other.rank() <= lead.rank() && other.replay.sums == lead.replay.sums;
        });
        if (rival == next_.end()) {
            next_.insert(std::ranges::upper_bound(next_, lead.rank(), {}, &Lead::rank), std::move(lead));
        }
        if (next_.size() > kept_) {
            next_.pop_back();
        }
    }

    [[nodiscard]] std::vector<Finding> findingsOf(const Model& model, std::span<const std::uint64_t> changed,
                                                  bool exact) const {
        std::vector<Finding> findings;
        for (const Fault& fault : model.faults()) {
            Finding finding = fault.finding;
            const Rows& rows = evidence_.rows;
            if (std::holds_alternative<Relocation>(fault.effect) && changed[findings.size()] < rows.count) {
                finding.explanation += std::format(" That affects {}.", rows.share(changed[findings.size()]));
            }
            if (const auto* selection = std::get_if<Selection>(&fault.effect);
                selection != nullptr && selection->behind) {
                findings.push_back(*selection->behind);
                findings.back().relation = findings.size() == 1 ? Relation::First : Relation::And;
                if (!exact) {
                    continue;
                }
            }
            finding.confidence = exact ? Confidence::Exact : Confidence::Likely;
            finding.relation = findings.empty() ? Relation::First : Relation::And;
            findings.push_back(std::move(finding));
        }
        return findings;
    }

    /// The best account, and those that tie with it.
    Conclusion conclude() {
        std::ranges::stable_sort(accounts_, {}, [](const Account& account) {
            // Of two inexact accounts, prefer one that was replayed to one that only fits a signature.
            return std::tuple(account.rank(), account.model.find<Signature>() != nullptr,
                              account.model.faults().front().finding.cause);
        });
        const Account& best = accounts_.front();
        Conclusion conclusion{.findings = {}, .exact = best.exact ? std::optional(best.model) : std::nullopt};
        for (const Account& account : accounts_) {
            if (account.rank() != best.rank()) {
                break;
            }
            std::vector<Finding> findings = findingsOf(account.model, account.changed, account.exact);
            if (std::ranges::all_of(findings, [&](const Finding& finding) {
                    return std::ranges::count(conclusion.findings, finding.cause, &Finding::cause) != 0;
                })) {
                continue;
            }
            findings.front().relation = conclusion.findings.empty() ? Relation::First : Relation::Or;
            conclusion.findings.insert(conclusion.findings.end(), findings.begin(), findings.end());
        }
        return conclusion;
    }

    const Evidence& evidence_;
    const Progress& progress_;
    RowStatistics statistics_;
    std::size_t kept_ = 0;
    int searchesForRows_ = 2; ///< with no other fault, and after the best lead
    std::vector<Lead> next_;
    std::vector<Account> accounts_;
};

/// Arrays of different lengths are a fault of the caller's, whatever the kernel made of them.
std::optional<Finding> lengthsOf(const Rows& rows) {
    if (!rows.arrays || !rows.arrays->data) {
        return std::nullopt;
    }
    const std::size_t ids = rows.arrays->items() / rows.arrays->width;
    const std::size_t data = rows.arrays->data->count / rows.arrays->width;
    if (data == ids) {
        return std::nullopt;
    }
    return Finding{.cause = data < ids ? Cause::ShortData : Cause::LongData,
                   .explanation = std::format(
                       "`ids` has {} and `data` {}, so {}.", counted(ids, "row"), grouped(data),
                       data < ids ? std::format("the last {} had no value", counted(ids - data, "id"))
                                  : std::format("the last {} had no id", counted(data - ids, "value"))),
                   .fix = "Make `data` as long as `ids`.",
                   .parameter = {.name = "length", .value = static_cast<std::int64_t>(data)}};
}

} // namespace
} // namespace segscope::diagnosis

namespace segscope {

Diagnosis diagnose(diagnosis::Evidence evidence, const Progress& progress, Baseline baseline) {
    using namespace diagnosis;
    evidence.rows.landed =
        evidence.rows.count <= Groups::maxRows ? landingsOf(evidence.rows, progress) : nullptr;
    RowStatistics statistics =
        baseline.statistics ? std::move(*baseline.statistics) : RowStatistics(evidence.rows, progress);
    Replay right = baseline.replay ? std::move(*baseline.replay) : Replay(evidence, statistics, {}, progress);
    auto [findings, exact] = FaultSearch(evidence, std::move(statistics), progress).run(std::move(right));
    evidence.rows.landed.reset();
    const auto shared = std::make_shared<const Evidence>(std::move(evidence));

    const std::optional<Finding> lengths = lengthsOf(shared->rows);
    if (lengths && std::ranges::count(findings, lengths->cause, &Finding::cause) == 0) {
        if (!findings.empty()) {
            findings.front().relation = Relation::And;
        }
        findings.insert(findings.begin(), *lengths)->confidence =
            exact ? Confidence::Exact : Confidence::Likely;
    }
    return {.findings = std::move(findings),
            .trace = exact ? std::make_shared<const Trace>(shared, std::move(*exact), progress) : nullptr};
}

} // namespace segscope
