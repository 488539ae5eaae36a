#include "core/analysis/wording.h"

#include "core/analysis/notes.h"
#include "core/support/text.h"

#include <format>

namespace segscope {
namespace {

std::string mismatchHeadline(const Result& result, const Difference& difference) {
    const std::string_view who = result.onGpu ? "The GPU" : "The audited program";

    const Ledger ledger = result.rowLedger(result.primary());
    const std::int64_t expected = ledger.binned;
    const bool rowsKnown = result.observed && result.observed->answer.binnedIsKnown;
    const std::int64_t lost = rowsKnown ? expected - result.rowLedger(*result.observed).binned : 0;
    const std::string_view unit =
        result.arrays() != nullptr && result.arrays()->width > 1 ? result.ledgerUnit() : "contribution";
    if (const auto& findings = result.diagnosis.findings;
        findings.size() == 1 && findings.front().cause == Cause::Rounding) {
        return std::format("{} rounded {}", who, counted(difference.bins, "bin"));
    }
    if (lost > 0) {
        return std::format("{} dropped {} of {} ({})", who, grouped(lost), counted(expected, unit),
                           share(lost, expected));
    }
    if (lost < 0) {
        return std::format("{} invented {}", who, counted(-lost, unit));
    }
    if (difference.missing > 0) {
        return std::format("{} put {} in the wrong bin", who, counted(difference.missing, "contribution"));
    }
    if (difference.bins > 0) {
        return std::format("{} has {}another value in {}", who,
                           difference.weight || difference.surplus != 0 ? "" : "every row, but ",
                           counted(difference.bins, "bin"));
    }
    if (ledger.noValue != 0) {
        return std::format("{} of {} have no value", grouped(ledger.noValue), counted(ledger.input, "id"));
    }
    return difference.lengthsDiffer ? "The sums agree, but the data and the ids differ in length"
                                    : "The bins agree, but the ledgers do not";
}

std::string matchHeadline(const Result& result) {
    if (const Ledger& ledger = result.primary().answer.ledger; ledger.binned == 0 && ledger.input != 0) {
        return "Nothing was binned on either side";
    }
    const std::string_view who = result.onGpu ? "CPU and GPU agree" : "The observed output agrees";
    const std::string_view weak =
        result.foreign && result.foreign->sensitivity > weakSensitivity ? ", but the check is weak" : "";
    if (!result.foreign || !result.foreign->tolerated) {
        return std::format("{} in every bin{}", who, weak);
    }
    return std::format("{} to within {}{}", who,
                       result.foreign->tolerated->byNumbers ? "the tolerance" : "rounding", weak);
}

std::string describe(const Tolerated& tolerated, std::string_view type) {
    return std::format(
        "{} {} only {}. The largest error is {:.3g}, at {}, and the largest relative error {:.2g}.",
        counted(tolerated.bins, "bin"), tolerated.bins == 1 ? "differs" : "differ",
        tolerated.byNumbers ? "within the tolerance" : std::format("by {} rounding", type), tolerated.error,
        formatPlace(tolerated.worst.place), tolerated.relativeError);
}

std::string operatorHeadline(const Result& result, const Difference& difference) {
    if (difference.bins != 0) {
        return std::format("CPU and GPU differ in {} of {}", grouped(difference.bins),
                           counted(result.primary().answer.shown().values.count, "element"));
    }
    return difference.any() ? "The elements agree, but the ledgers do not" : "CPU and GPU agree in every bit";
}

std::string describeWorst(const Result& result, DifferingBin worst) {
    // The sums of `bin --ids` have the shape of their picture, but people know a sum by its id.
    if (const ops::Operation* sums = result.operation();
        sums != nullptr && sums->arrays && !result.isOperator() && !result.foreign) {
        const std::uint64_t index = worst.place.front() * sums->resultShape.back() + worst.place.back();
        const std::uint32_t width = sums->arrays->width;
        worst.place = width == 1 ? Dimensions{index} : Dimensions{index / width, index % width};
    }
    const auto text = [&](std::uint64_t bits) {
        const std::string number = formatElement(bits, worst.type);
        return formatOf(worst.type).isFloat() ? number : groupDigits(number);
    };
    return std::format("The worst is {}, with {} in place of {}.", formatPlace(worst.place),
                       text(worst.observed), text(worst.reference));
}

std::string describeDifference(const Result& result, const Difference& difference,
                               const DifferingBin& worst) {
    const bool hasBorder = result.foreign && result.foreign->order.border != 0;
    const std::uint64_t bins =
        hasBorder ? elementCount(result.foreign->shape) : result.primary().answer.shown().values.count;
    return std::format(
        "{} of {} {}: {} missing, {} surplus. {}", grouped(difference.bins), counted(bins, "bin"),
        difference.bins == 1 ? "differs" : "differ",
        difference.weight ? formatAmount(difference.weight->missing) : grouped(difference.missing),
        difference.weight ? formatAmount(difference.weight->surplus) : grouped(difference.surplus),
        describeWorst(result, worst));
}

} // namespace

std::string headline(const Result& result) {
    if (result.difference && result.isOperator()) {
        return operatorHeadline(result, *result.difference);
    }
    if (result.difference) {
        return result.difference->any() ? mismatchHeadline(result, *result.difference)
                                        : matchHeadline(result);
    }
    if (!result.failure.empty()) {
        return result.onGpu ? "Not compared: the GPU failed" : "Not compared: there is no usable GPU";
    }
    if (const Ledger& ledger = result.primary().answer.ledger; ledger.unaccounted() != 0) {
        return std::format("The GPU cannot account for {} of {}", grouped(ledger.unaccounted()),
                           counted(ledger.input, "row"));
    }
    return result.problem ? std::format("Not compared: only the {} ran", result.reference ? "CPU" : "GPU")
                          : "Merged exactly";
}

std::string evidence(const Result& result) {
    if (!result.failure.empty()) {
        return result.failure;
    }
    const Ledger ledger = result.rowLedger(result.primary());
    if (result.isOperator()) {
        return result.difference && result.difference->worst
                   ? describeWorst(result, *result.difference->worst)
                   : std::format("{} of {} used{}.", grouped(ledger.binned), counted(ledger.input, "row"),
                                 ledger[Skip::BadId] == 0
                                     ? ""
                                     : std::format("; {} dropped", grouped(ledger[Skip::BadId])));
    }
    if (result.difference && result.difference->worst) {
        return describeDifference(result, *result.difference, *result.difference->worst);
    }
    std::string text =
        std::format("{} of {} binned", grouped(ledger.binned), counted(ledger.input, result.ledgerUnit()));
    if (const auto& weights = result.primary().answer.weights) {
        text += ", weighing " + formatWeight(weights->binned);
    }
    for (const auto& [label, rows] : {std::pair{"filtered out", ledger.filtered},
                                      {"outside the range", ledger.outside()},
                                      {"missing or not finite", ledger[Skip::NotFinite]},
                                      {"with a bad id", ledger[Skip::BadId]},
                                      {"ignored", ledger.ignored},
                                      {"with no value", ledger.noValue},
                                      {"with a bad cell", ledger.badCell},
                                      {"of the wrong length", ledger.badRow},
                                      {"unaccounted for", ledger.unaccounted()}}) {
        if (rows != 0) {
            text += std::format("; {} {}", grouped(rows), label);
        }
    }
    text += '.';
    if (const auto& foreign = result.foreign) {
        text += foreign->tolerated ? ' ' + describe(*foreign->tolerated, foreign->type) : "";
        for (const std::string& note : foreign->notes) {
            text += ' ' + note;
        }
    }
    return text;
}

std::string titleOf(const Finding& finding) {
    constexpr std::array leads{"Cause", "Also", "Or"};
    if (finding.cause == Cause::Unexplained) {
        return finding.relation == Relation::First ? "Cause: unexplained" : "The rest: unexplained";
    }
    return std::format("{}: {} ({})", leads[static_cast<std::size_t>(finding.relation)],
                       nameOf(finding.cause), nameOf(finding.confidence));
}

std::string summaryOf(std::span<const Finding> findings, std::string_view indent) {
    std::string text;
    for (const Finding& finding : findings) {
        text +=
            std::format("{0}{1}\n{0}  {2}\n{0}  {3}: {4}\n", indent, titleOf(finding), finding.explanation,
                        finding.cause == Cause::Unexplained ? "Next" : "Fix", finding.fix);
    }
    return text;
}

std::string conclusionOf(const Result& result) {
    const std::string causes = summaryOf(result.diagnosis.findings);
    return std::format("{}.\n{}\n{}{}", headline(result), evidence(result), causes.empty() ? "" : "\n",
                       causes);
}

void spellParameters(Result& result, const Spelling& spelling) {
    result.failure = spelled(result.failure, spelling);
    for (std::string& note : result.foreign ? std::span(result.foreign->notes) : std::span<std::string>()) {
        note = spelled(note, spelling);
    }
    for (Finding& finding : result.diagnosis.findings) {
        finding.fix = spelled(finding.fix, spelling);
    }
}

std::string share(std::int64_t part, std::int64_t whole) {
    if (part == 0 || whole == 0) {
        return "0%";
    }
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    if (percent < 0.1) {
        return "under 0.1%";
    }
    return percent > 99.9 && part < whole ? "over 99.9%" : std::format("{:.1f}%", percent);
}

} // namespace segscope
