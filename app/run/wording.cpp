#include "app/run/wording.h"

#include "core/io/time.h"
#include "core/support/text.h"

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
    io::ArrayName last = name;
    last.path = name.path.filename();
    return last.label();
}

std::string columnName(const io::FileLayout& file, std::size_t role) {
    const std::optional<std::size_t> position = file.chosen[role];
    return position ? printable(io::columnLabel(file.columns, *position)) : "";
}

std::string describe(const Axis& axis, bool time) {
    const auto [lo, hi] = axis.interval();
    return time ? std::format("from {} to {} UTC", formatTime(hi - lo > 1e4 ? std::floor(lo) : lo),
                              formatTime(hi - lo > 1e4 ? std::ceil(hi) : hi))
                : std::format("from {:.15g} to {:.15g}", lo, hi);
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
    const bool named = result.file && result.file->chosen.weight;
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
          LedgerLine{.label = "with a bad cell", .rows = ledger.badCell},
          LedgerLine{.label = "of the wrong length", .rows = ledger.badRow},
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
    const io::TextSummary& text = result.file->text;
    if (text.titleLines != 0) {
        rows += " below " + counted(text.titleLines, "title line");
    }
    if (text.blankRows != 0) {
        rows += std::format(" (and {} blank)", grouped(text.blankRows));
    }
    if (text.commentLines != 0) {
        rows += std::format(" (and {})", counted(text.commentLines, "comment"));
    }
    const std::vector<io::ArrayName> names = std::get<FileSpec>(result.request.source).names();
    return std::format(
        "{}{}, {}, x = {}{}{}", shortName(names[0]),
        names.size() == 1 ? "" : " and " + counted(names.size() - 1, "more file"), rows,
        columnName(*result.file, 0), result.xAlone() ? "" : ", y = " + columnName(*result.file, 1),
        result.primary().histogram.reduce == Reduce::Count ? "" : ", " + describeQuantity(result));
}

std::vector<std::string> remarksOnRows(const Result& result) {
    std::vector<std::string> sentences;
    for (const io::Unreadable& alike :
         result.file ? std::span(result.file->unreadable) : std::span<const io::Unreadable>()) {
        if (alike.first.empty()) {
            continue;
        }
        const std::vector<io::ArrayName> names = std::get<FileSpec>(result.request.source).names();
        const auto fileOf = [&](const io::LogEntry& entry) {
            return names.size() == 1 ? "" : shortName(names[entry.file]) + ' ';
        };
        const auto others = std::span(alike.first).subspan(1);
        std::string text = "Skipped " + fileOf(alike.first[0]) + alike.first[0].remark.message() + '.';
        if (!others.empty()) {
            const std::int64_t unlisted = alike.rows - std::ssize(alike.first);
            text += std::format(" Likewise {}{}.",
                                listed(others,
                                       [&](const io::LogEntry& entry) {
                                           return fileOf(entry) + "line " + std::to_string(entry.remark.line);
                                       }),
                                unlisted == 0 ? "" : " and " + grouped(unlisted) + " more");
        }
        sentences.push_back(text);
    }
    for (const io::LogEntry& entry :
         result.file ? std::span(result.file->warnings) : std::span<const io::LogEntry>()) {
        sentences.push_back(std::format(
            "In {}, {}.", shortName(std::get<FileSpec>(result.request.source).names()[entry.file]),
            entry.remark.message()));
    }
    if (result.file && result.file->text.totalsLine != 0) {
        sentences.push_back(
            std::format("Line {} is labelled as a total, and is taken for a point; delete it if it is none.",
                        result.file->text.totalsLine));
    }
    return sentences;
}

std::string describeGrid(const Binning& binning, std::array<bool, 2> times) {
    const Shape shape = shapeOf(binning);
    const std::string size = std::format("{} × {}", shape.nx(), shape.ny());
    if (const auto* plane = std::get_if<PlaneBinning>(&binning)) {
        return std::format("{} bins, x {}, y {}", size, describe(plane->x, times[0]),
                           describe(plane->y, times[1]));
    }
    return std::format("{} shown as {}, ids by lower bound of x among {}", counted(shape.bins(), "segment"),
                       size, counted(std::get<LowerBoundBinning>(binning).edges().size(), "edge"));
}

std::string describeGrid(const Result& result) {
    const Shape shape = result.shape();
    if (const PlaneBinning* plane = result.plane(); plane != nullptr && result.xAlone()) {
        return counted(shape.nx(), "bin") + ", x " + describe(plane->x, result.isTime(0));
    }
    return result.binning
               ? describeGrid(*result.binning, {result.isTime(0), result.isTime(1)})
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

std::array<LedgerLine, skipCount + 6> ledgerLines(const Ledger& ledger, const WeightLedger& weights) {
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
             {.label = "Bad cell", .rows = ledger.badCell, .rare = true},
             {.label = "Bad row", .rows = ledger.badRow, .rare = true},
             {.label = "Unaccounted", .rows = ledger.unaccounted(), .weight = weights.unaccounted}}};
}

} // namespace segscope
