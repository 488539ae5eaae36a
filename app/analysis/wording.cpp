#include "app/analysis/wording.h"

#include "core/text.h"

#include <cmath>
#include <format>

namespace segscope {
namespace {

std::string mismatchHeadline(const Result& result, const Difference& difference) {
    const std::string_view who = result.device ? "The GPU" : "The audited program";
    const Histogram& reference = result.primary().histogram;
    const std::int64_t expected = reference.ledger.binned;
    const bool rowsKnown = result.observed && result.observed->histogram.known != Known::Values;
    const std::int64_t lost = rowsKnown ? expected - result.observed->histogram.ledger.binned : 0;
    if (const auto& findings = result.diagnosis.findings;
        findings.size() == 1 && findings.front().cause == Cause::Rounding) {
        return std::format("{} rounded {}", who, counted(difference.bins, "bin"));
    }
    if (lost > 0) {
        return std::format("{} dropped {} of {} ({})", who, grouped(lost), counted(expected, "contribution"),
                           share(lost, expected));
    }
    if (lost < 0) {
        return std::format("{} invented {}", who, counted(-lost, "contribution"));
    }
    if (difference.missing > 0) {
        return std::format("{} put {} in the wrong bin", who, counted(difference.missing, "contribution"));
    }
    if (difference.bins > 0) {
        return std::format("{} has {}another value in {}", who, difference.weight ? "" : "every row, but ",
                           counted(difference.bins, "bin"));
    }
    if (reference.ledger.noValue != 0) {
        return std::format("{} of {} have no value", grouped(reference.ledger.noValue),
                           counted(reference.ledger.input, "id"));
    }
    return difference.lengthsDiffer ? "The sums agree, but the data and the ids differ in length"
                                    : "The bins agree, but the ledgers do not";
}

std::string matchHeadline(const Result& result) {
    if (const Ledger& ledger = result.primary().histogram.ledger; ledger.binned == 0 && ledger.input != 0) {
        return "Nothing was binned on either side";
    }
    const std::string_view who = result.device ? "CPU and GPU agree" : "The observed output agrees";
    if (!result.foreign || !result.foreign->tolerated) {
        return std::format("{} in every bin", who);
    }
    return std::format("{} to within {}", who,
                       result.request.tolerance.isNumeric() ? "the tolerance" : "rounding");
}

std::string describe(const audit::Tolerated& tolerated, const Result& result, std::string_view type) {
    return std::format(
        "{} {} only {}. The largest error is {:.3g}, at {}, and the largest relative error {:.2g}.",
        counted(tolerated.bins, "bin"), tolerated.bins == 1 ? "differs" : "differ",
        result.request.tolerance.isNumeric() ? "within the tolerance" : std::format("by {} rounding", type),
        tolerated.error, formatPlace(tolerated.worst.place), tolerated.relativeError);
}

std::string shortName(const io::ArrayName& name) {
    return printable(name.path.filename().string() + (name.key ? ':' + *name.key : ""));
}

std::string columnName(const io::FileLayout& file, std::size_t role) {
    return printable(io::columnLabel(file.columns, file.chosen[role]));
}

std::string describe(const GeneratedSpec& spec) {
    const GaussianParameters& gaussian = spec.gaussian;
    const std::string shape =
        gaussian.others.empty()
            ? std::format("mean ({}, {}), σ ({}, {}), ρ {}", gaussian.mean[0], gaussian.mean[1],
                          gaussian.sigma[0], gaussian.sigma[1], gaussian.rho)
            : std::format("a mixture of {}", gaussian.others.size() + 1);
    return std::format("{}, seed {}, {}{}", counted(spec.samples, "Gaussian sample"), gaussian.seed, shape,
                       spec.treatment != nullptr ? ", " + std::string(spec.treatment->description) : "");
}

} // namespace

std::string headline(const Result& result) {
    if (result.difference) {
        return result.difference->any() ? mismatchHeadline(result, *result.difference)
                                        : matchHeadline(result);
    }
    if (!result.gpuFailure.empty()) {
        if (!result.device) {
            return "Not compared: there is no usable GPU";
        }
        return result.request.shader() != nullptr ? "Not compared: your shader failed"
                                                  : "Not compared: the GPU failed";
    }
    if (const Ledger& ledger = result.primary().histogram.ledger; ledger.unaccounted() != 0) {
        return std::format("The GPU cannot account for {} of {}", grouped(ledger.unaccounted()),
                           counted(ledger.input, "row"));
    }
    return notCompared(result.reference.has_value());
}

std::string notCompared(bool onCpu) {
    return std::format("Not compared: only the {} ran", onCpu ? "CPU" : "GPU");
}

std::string describeWorst(const DifferingBin& worst) {
    const auto text = [&](std::uint64_t bits) {
        const std::string number = formatElement(bits, worst.type);
        return formatOf(worst.type).isFloat() ? number : groupDigits(number);
    };
    return std::format("The worst is {}, with {} in place of {}.", formatPlace(worst.place),
                       text(worst.observed), text(worst.reference));
}

std::string describeQuantity(const Result& result) {
    const Reduce reduce = result.primary().histogram.reduce;
    if (reduce == Reduce::Count) {
        return "rows per bin";
    }
    const bool named = result.file && result.file->chosen.size() > io::weightColumn;
    return std::format("{} of {}", nameOf(reduce),
                       named ? columnName(*result.file, io::weightColumn) : "values");
}

std::string evidence(const Result& result) {
    if (!result.gpuFailure.empty()) {
        return result.device ? result.gpuFailure : std::format("{} {}", result.gpuFailure, gpuAdvice);
    }
    const Ledger& ledger = result.primary().histogram.ledger;
    const std::string bins = counted(result.shape().bins(), "bin");
    if (result.difference && result.difference->worst) {
        const Difference& difference = *result.difference;

        return std::format(
            "{} of {} {}: {} missing, {} surplus. {}", grouped(difference.bins), bins,
            difference.bins == 1 ? "differs" : "differ",
            difference.weight ? formatAmount(difference.weight->missing) : grouped(difference.missing),
            difference.weight ? formatAmount(difference.weight->surplus) : grouped(difference.surplus),
            describeWorst(*difference.worst));
    }
    std::string text = std::format("{} of {} binned", grouped(ledger.binned), counted(ledger.input, "row"));
    if (const auto& weights = result.primary().histogram.weights) {
        text += ", weighing " + formatWeight(weights->binned);
    }
    for (const LedgerLine& line :
         {LedgerLine{.label = "outside the range", .rows = ledger.outside()},
          LedgerLine{.label = "missing or not finite", .rows = ledger[Skip::NotFinite]},
          LedgerLine{.label = "with a bad id", .rows = ledger[Skip::BadId]},
          LedgerLine{.label = "with no value", .rows = ledger.noValue},
          LedgerLine{.label = "unaccounted for", .rows = ledger.unaccounted()}}) {
        if (line.rows != 0) {
            text += std::format("; {} {}", grouped(line.rows), line.label);
        }
    }
    const auto& foreign = result.foreign;
    return text + '.' +
           (foreign && foreign->tolerated ? ' ' + describe(*foreign->tolerated, result, foreign->type) : "");
}

std::string describeSource(const Result& result) {
    if (const auto* generated = std::get_if<GeneratedSpec>(&result.request.source)) {
        return describe(*generated);
    }
    std::string rows = counted(result.primary().histogram.ledger.input, "row");
    if (const auto* arrays = std::get_if<IdsSpec>(&result.request.source)) {
        return std::format("{}, ids {}{}", rows, shortName(arrays->ids),
                           arrays->data ? ", data " + shortName(*arrays->data) : "");
    }
    if (!result.file) {
        return rows;
    }
    if (result.file->titleLines != 0) {
        rows += " below " + counted(result.file->titleLines, "title line");
    }
    if (result.file->blankRows != 0) {
        rows += std::format(" (and {} blank)", grouped(result.file->blankRows));
    }
    return std::format("{}, {}, x = {}, y = {}{}",
                       printable(std::get<FileSpec>(result.request.source).path.filename().string()), rows,
                       columnName(*result.file, 0), columnName(*result.file, 1),
                       result.primary().histogram.reduce == Reduce::Count ? ""
                                                                          : ", " + describeQuantity(result));
}

std::string describeGrid(const Binning& binning) {
    const Shape shape = shapeOf(binning);
    const std::string size = std::format("{} × {}", shape.nx(), shape.ny());
    if (const auto* plane = std::get_if<PlaneBinning>(&binning)) {
        const Interval x = plane->x.interval();
        const Interval y = plane->y.interval();
        return std::format("{} bins, x from {:.15g} to {:.15g}, y from {:.15g} to {:.15g}", size, x.lo, x.hi,
                           y.lo, y.hi);
    }
    return std::format("{} shown as {}, ids by lower bound of x among {}", counted(shape.bins(), "segment"),
                       size, counted(std::get<LowerBoundBinning>(binning).edges().size(), "edge"));
}

std::string describeGrid(const Result& result) {
    const Shape shape = result.shape();
    return result.binning
               ? describeGrid(*result.binning)
               : std::format("{} shown as {} × {}", counted(shape.bins(), "sum"), shape.nx(), shape.ny());
}

std::string describeSubject(const Result& result) {
    if (const io::ArrayName* observed = result.request.observed(); observed != nullptr && result.foreign) {
        return std::format("{}, {} of shape {}", shortName(*observed), result.foreign->type,
                           formatShape(result.foreign->shape));
    }
    return result.device ? std::format("{}, kernel {}", result.device->label(),
                                       printable(nameOf(result.request.subject)))
                         : "";
}

std::string titleOf(const Finding& finding) {
    constexpr std::array leads{"Cause", "Also", "Or"};
    if (finding.cause == Cause::Unexplained) {
        return finding.relation == Relation::First ? "Cause: unexplained" : "The rest: unexplained";
    }
    return std::format("{}: {} ({})", leads[static_cast<std::size_t>(finding.relation)],
                       nameOf(finding.cause), nameOf(finding.confidence));
}

std::string listCauses(const Diagnosis& diagnosis) {
    std::string line;
    for (const Finding& finding : diagnosis.findings) {
        line += (line.empty() ? "" : ".  ") + titleOf(finding);
    }
    return line;
}

std::string explain(const Diagnosis& diagnosis) {
    std::string text;
    for (const Finding& finding : diagnosis.findings) {
        text += std::format("{}{} {}{}", text.empty() ? "" : "\n", finding.explanation,
                            finding.cause == Cause::Unexplained ? "" : "Fix: ", finding.fix);
    }
    return text;
}

std::array<std::string, 2> axisLabels(const Result& result) {
    if (result.plane() == nullptr) {
        return {std::format("id div {}", result.shape().ny()), std::format("id mod {}", result.shape().ny())};
    }
    if (result.file) {
        return {columnName(*result.file, 0), columnName(*result.file, 1)};
    }
    return {"x", "y"};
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

std::string duration(double seconds) {
    return seconds < 1 ? std::format("{:.1f} ms", seconds * 1000) : std::format("{:.2f} s", seconds);
}

std::array<LedgerLine, skipCount + 4> ledgerLines(const Ledger& ledger, const WeightLedger& weights) {
    const auto skipped = [&](std::string_view label, Skip reason) {
        return LedgerLine{.label = label,
                          .rows = ledger[reason],
                          .weight = weights.skipped[static_cast<std::size_t>(reason)]};
    };
    return {{{.label = "Input", .rows = ledger.input, .weight = weights.input},
             {.label = "Binned", .rows = ledger.binned, .weight = weights.binned},
             skipped("Below x", Skip::BelowX),
             skipped("Above x", Skip::AboveX),
             skipped("Below y", Skip::BelowY),
             skipped("Above y", Skip::AboveY),
             skipped("Not finite", Skip::NotFinite),
             skipped("Bad id", Skip::BadId),
             {.label = "No value", .rows = ledger.noValue},
             {.label = "Unaccounted", .rows = ledger.unaccounted(), .weight = weights.unaccounted}}};
}

} // namespace segscope
