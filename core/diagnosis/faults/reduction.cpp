// wrong-divisor, wrong-identity, initial-ignored and wrong-reduction: the right rows, reduced in another way.
#include "core/diagnosis/inquiry.h"
#include "core/diagnosis/scan.h"
#include "core/sum/reduce.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <format>

namespace segscope::diagnosis {
namespace {

/// `change` edits the right reduction.
bool offerReduction(const Inquiry& inquiry, Cause cause, std::string_view what, std::string fix,
                    const auto& change) {
    Reduction reduction = inquiry.reduction();
    change(reduction);
    const bool telling = inquiry.replay.wrong.size() >= minTellingBins ||
                         (!inquiry.statistics.whole && cause != Cause::WrongReduction);
    return inquiry.offerScreened(
        {.finding = {.cause = cause,
                     .explanation = std::format("{}: {}.", what, inquiry.example(inquiry.worstBin())),
                     .fix = std::move(fix),
                     .confidence = telling ? Confidence::Exact : Confidence::Likely},
         .effect = Reducing{std::move(reduction)}});
}

struct Divisor {
    std::string description;
    std::function<double(std::size_t bin, double terms)> of;
};

std::vector<Divisor> divisorsFor(const Inquiry& inquiry) {
    const Rows& rows = inquiry.rows();
    const auto counting = [](auto change) {
        return [change](std::size_t /*bin*/, double terms) { return change(terms); };
    };
    std::vector<Divisor> divisors{
        {"one more than its number of rows, as if an initial 0 were among them",
         counting([](double terms) { return terms + 1; })},
        {"one less than its number of terms",
         counting([](double terms) { return std::max(terms - 1, 1.0); })},
        {"1, and so is the sum", counting([](double /*terms*/) { return 1.0; })},
        {"the square root of its number of rows", counting([](double terms) { return std::sqrt(terms); })},
        {"its number of rows, times the number of columns",
         counting([width = rows.width()](double terms) { return terms * static_cast<double>(width); })}};
    for (const Precision& precision : precisions::narrow) {
        divisors.push_back(
            {std::format("a count in {}, which stops at {}", precision.name,
                         formatAmount(precision.plateau())),
             counting([precision](double terms) { return std::min(terms, precision.plateau()); })});
    }
    for (const double size : {4, 8, 16, 32, 64}) {
        divisors.push_back({std::format("its number of rows, padded to a multiple of {}", size),
                            counting([size](double terms) { return std::ceil(terms / size) * size; })});
    }
    if (inquiry.statistics.ignored != 0) {
        const auto all = std::make_shared<std::vector<double>>(inquiry.replay.sums.size());
        const Model admitting = Model().with(
            {.finding = {},
             .effect = relocation(Relocation::Step::Formula, [](Row& row) { row.ignored = false; })});
        fill(*all, 0, rows, admitting, inquiry.progress,
             [](double& count, double /*value*/, std::uint32_t /*bin*/) { count += 1; });
        divisors.push_back({"a count that includes the ignored rows",
                            [all](std::size_t bin, double /*terms*/) { return (*all)[bin]; }});
    }
    const std::uint32_t worst = inquiry.worstBin();
    if (const double one = std::round(inquiry.replay.terms[worst].sum() / inquiry.observed(worst));
        one > 1 && std::isfinite(one) && inquiry.replay.wrong.size() >= minTellingBins) {
        divisors.push_back({formatAmount(one) + ", whatever its number of rows",
                            counting([one](double /*terms*/) { return one; })});
    }
    return divisors;
}

bool offerDivisors(const Inquiry& inquiry) {
    return std::ranges::any_of(divisorsFor(inquiry), [&](const Divisor& divisor) {
        return offerReduction(inquiry, Cause::WrongDivisor, "Each mean is divided by " + divisor.description,
                              "Count exactly the values that are added. In PyTorch, pass include_self=False.",
                              [&](Reduction& reduction) { reduction.divisor = divisor.of; });
    });
}

bool offerInitials(const Inquiry& inquiry) {
    const Reduction& right = inquiry.reduction();
    constexpr auto keepIt = "Start from what the output holds, and do not clear or overwrite it.";
    if (offerReduction(inquiry, Cause::InitialIgnored, "The initial output was lost", keepIt,
                       [](Reduction& reduction) { reduction.initial.reset(); })) {
        return true;
    }
    const auto twice = [](Reduction& reduction) {
        std::vector<double> doubled = numbersOf<double>(reduction.initial.value_or(Array{}).values);
        std::ranges::transform(doubled, doubled.begin(), [](double value) { return 2 * value; });
        reduction.initial = arrayOf(std::move(doubled));
    };
    if (right.reduce == Reduce::Sum &&
        offerReduction(inquiry, Cause::NotCleared, "The initial output counts twice",
                       "Either start from the output, or add it afterwards.", twice)) {
        return true;
    }
    const auto toggle = [](Reduction& reduction) { reduction.excludesInitial = !reduction.excludesInitial; };
    if (!right.excludesInitial) {
        return offerReduction(
            inquiry, Cause::InitialIgnored, "The initial output was lost wherever a row landed",
            std::string(keepIt) + " If that is meant, audit it with " PARAMETER("exclude-initial") ".",
            toggle);
    }
    return offerReduction(inquiry, right.adds() ? Cause::NotCleared : Cause::WrongIdentity,
                          "The initial output took part, where it was to be excluded",
                          "Reset each bin that a row reaches to the identity first.", toggle);
}

bool offerStarts(const Inquiry& inquiry) {
    const Reduction& right = inquiry.reduction();
    const double seen = inquiry.observed(inquiry.worstBin());
    const double inferred =
        right.picks() ? seen : inquiry.evidence.precision.round(seen / inquiry.expected(inquiry.worstBin()));
    constexpr std::array names{"minimum", "maximum", "product"};
    constexpr std::array identities{"+infinity", "-infinity, and not 0 or FLT_MIN, which is positive", "1"};
    static_assert(static_cast<std::size_t>(Reduce::Prod) - static_cast<std::size_t>(Reduce::Min) + 1 ==
                  names.size());
    const auto which = static_cast<std::size_t>(right.reduce) - static_cast<std::size_t>(Reduce::Min);
    // One wrong bin would fit a start at whatever it holds.
    // So would an output that holds one value throughout.
    const bool varies =
        std::ranges::any_of(inquiry.evidence.observed, [&](double value) { return value != seen; });
    if (std::ranges::none_of(inquiry.replay.wrong,
                             [&](std::uint32_t bin) { return inquiry.replay.rowsIn(bin) != 0; })) {
        return false;
    }
    if (inferred != 0 && (inquiry.replay.wrong.size() < minTellingBins || !varies)) {
        return false;
    }
    return offerReduction(inquiry, Cause::WrongIdentity,
                          std::format("Each {} starts from {}", names[which], formatAmount(inferred)),
                          std::format("Start from {}.", identities[which]), [&](Reduction& reduction) {
                              reduction.start = inferred;
                              const bool emptiesHoldIt =
                                  std::ranges::any_of(inquiry.replay.wrong, [&](std::uint32_t bin) {
                                      return inquiry.replay.rowsIn(bin) == 0;
                                  });
                              reduction.empty = emptiesHoldIt ? inferred : reduction.empty;
                          });
}

void offerOtherReductions(const Inquiry& inquiry) {
    constexpr std::array<std::string_view, reduceNames.size()> nouns{"",        "sum",     "mean",
                                                                     "minimum", "maximum", "product"};
    const Reduce right = inquiry.reduction().reduce;
    // All reductions agree on one row, and what an empty bin holds is not theirs to explain.
    if (std::ranges::none_of(inquiry.replay.wrong,
                             [&](std::uint32_t bin) { return inquiry.replay.rowsIn(bin) > 1; })) {
        return;
    }
    std::size_t empty = 0;
    while (empty < inquiry.replay.sums.size() && inquiry.replay.rowsIn(empty) != 0) {
        ++empty;
    }
    for (const Reduce other : {Reduce::Sum, Reduce::Mean, Reduce::Max, Reduce::Min, Reduce::Prod}) {
        const auto change = [&](Reduction& reduction) {
            reduction.reduce = other;
            reduction.empty = empty < inquiry.replay.sums.size() ? inquiry.observed(empty) : 0;
        };
        if (other != right &&
            offerReduction(
                inquiry, Cause::WrongReduction,
                std::format("Each bin holds the {} of its values, and not their {}",
                            nouns[static_cast<std::size_t>(other)], nouns[static_cast<std::size_t>(right)]),
                std::format("If that is meant, audit it with " PARAMETER("reduce {}") ".", nameOf(other)),
                change)) {
            return;
        }
    }
}

} // namespace

void suspectReduction(const Inquiry& inquiry) {
    const Reduction& right = inquiry.reduction();
    if (!inquiry.rows().weighted || (right.reduce == Reduce::Mean && offerDivisors(inquiry)) ||
        (right.initial && offerInitials(inquiry)) || (!right.adds() && offerStarts(inquiry))) {
        return;
    }
    if (!inquiry.statistics.constant() && !inquiry.proved()) {
        offerOtherReductions(inquiry);
    }
}

} // namespace segscope::diagnosis
