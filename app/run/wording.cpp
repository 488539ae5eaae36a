#include "app/run/wording.h"

#include "app/run/versus.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <QString>

#include <cmath>
#include <format>

namespace segscope {
namespace {

std::string shortName(const io::ArrayName& name) {
    io::ArrayName last = name;
    last.path = name.path.filename();
    return last.label();
}

std::string describe(const Axis& axis, bool time) {
    if (const IntegerAxis* whole = axis.integer()) {
        const auto nameOfBin = [&](std::uint32_t bin) {
            return axis.categories() ? inQuotes(whole->nameOf(bin)) : whole->nameOf(bin);
        };
        return std::format("from {} to {}, a bin for each", nameOfBin(0), nameOfBin(axis.bins() - 1));
    }
    const auto [lo, hi] = axis.interval();
    // Enough digits to place the ends within a thousandth of the range.
    const double narrowness = std::max(std::abs(lo), std::abs(hi)) / (hi - lo);
    const auto number = [digits =
                             std::clamp(6 + static_cast<int>(std::log10(narrowness)), 6, 17)](double value) {
        return value == std::trunc(value) && std::abs(value) < 1e15 ? std::format("{:.0f}", value)
                                                                    : std::format("{:.{}g}", value, digits);
    };
    std::string span = time
                           ? std::format("from {} to {} UTC", formatTime(hi - lo > 1e4 ? std::floor(lo) : lo),
                                         formatTime(hi - lo > 1e4 ? std::ceil(hi) : hi))
                           : std::format("from {} to {}", number(lo), number(hi));
    if (axis.uniform() != nullptr) {
        return span;
    }
    return span + (axis.isLog() ? ", logarithmic" : ", uneven");
}

/// Whether the picture has a column for each segment, and a row for each value of a wide row.
bool showsFeatures(const RunResult& result) {
    const ops::SegmentArrays* arrays = result.arrays();
    return !result.isOperator() && arrays != nullptr && arrays->width > 1 &&
           result.shape().ny() == arrays->width;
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

std::string asFlag(std::string_view name, std::string_view value) {
    return std::format("--{}{}{}", name, value.empty() ? "" : " ", value);
}

std::string headline(const RunResult& result) {
    if (const auto* parts = std::get_if<PartsSpec>(&result.request.source)) {
        return std::format("Merged {} exactly", counted(parts->paths.size(), "part"));
    }
    if (result.versus) {
        return result.worst().verdict() == Verdict::Mismatch
                   ? headline(static_cast<const Result&>(result.worst()))
                   : versusHeadline(result);
    }
    const bool ownShader = !result.failure.empty() && result.device && result.request.shader() != nullptr;
    return ownShader ? "Not compared: your shader failed" : headline(static_cast<const Result&>(result));
}

std::string evidence(const RunResult& result) {
    if (result.versus && result.worst().verdict() != Verdict::Mismatch) {
        return versusEvidence(result);
    }
    const std::string text =
        (result.versus
             ? std::format("That is in ‘{}’. ", namesOfSets(result)[&result.worst() == &result ? 0 : 1])
             : "") +
        evidence(static_cast<const Result&>(result.worst()));
    return result.failure.empty() || result.device ? text : std::format("{} {}", text, gpuAdvice);
}

std::string nameOfFiles(const RunResult& result) {
    const auto* spec = std::get_if<FileSpec>(&result.request.source);
    return spec == nullptr
               ? ""
               : shortName(spec->names()[0]) +
                     (spec->more.empty() ? "" : " and " + counted(spec->more.size(), "more file"));
}

std::string abridged(std::string_view expression) {
    constexpr qsizetype most = 70;
    const QString text = QString::fromStdString(printable(trimmed(expression)));
    return (text.size() > most ? text.left(most - 1) + u'…' : text).toStdString();
}

std::string describeQuantity(const RunResult& result) {
    const Answer& answer = result.primary().answer;
    if (result.isOperator()) {
        return answer.reduce == Reduce::Count ? "value" : std::string(nameOf(answer.reduce));
    }
    const std::string& weight = result.labels[io::weightColumn].name;
    return answer.reduce == Reduce::Count
               ? "rows per bin"
               : std::format("{} of {}",
                             answer.reduce == Reduce::Std ? "standard deviation" : nameOf(answer.reduce),
                             weight.empty() ? "values" : printable(weight));
}

std::string describeSource(const RunResult& result) {
    if (const auto* generated = std::get_if<GeneratedSpec>(&result.request.source)) {
        return describe(*generated);
    }
    if (const ops::Operation* operation = result.operation(); operation != nullptr && result.isOperator()) {
        const auto* arrays = std::get_if<ArraysSpec>(&result.request.source);
        // Lowering has changed the data's shape, and perhaps its type.
        return std::format("{} of {}", operation->name,
                           operation->lowering && arrays != nullptr && arrays->data
                               ? shortName(*arrays->data)
                               : describeArray(operation->data));
    }
    std::string rows = counted(result.primary().answer.ledger.input, "row");
    if (const ops::SegmentArrays* arrays = result.arrays(); arrays != nullptr && arrays->width > 1) {
        rows = std::format("{} of {}", counted(arrays->items() / arrays->width, "row"),
                           counted(arrays->width, "value"));
    }
    if (const auto* arrays = std::get_if<ArraysSpec>(&result.request.source)) {
        for (const auto& [option, name] : arrays->names()) {
            rows += std::format(", {} {}", option, shortName(name));
        }
        return rows;
    }
    const auto labels = axisLabels(result);
    const std::size_t axes = result.axes().size();
    const std::string columns =
        (axes > 0 ? ", x = " + labels[0] : "") + (axes > 1 ? ", y = " + labels[1] : "") +
        (result.primary().answer.reduce == Reduce::Count
             ? ""
             : ", " + (result.isOperator() ? std::string(result.operatorName) : describeQuantity(result)));
    if (const auto* parts = std::get_if<PartsSpec>(&result.request.source)) {
        return std::format("{}, {}{}", counted(parts->paths.size(), "part"), rows, columns);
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
    const std::optional<std::string>& where = result.file->origin.options.where;
    return std::format("{}, {}{}{}", nameOfFiles(result), rows, columns,
                       where ? ", where " + abridged(*where) : "");
}

std::vector<std::string> remarksOnRows(const RunResult& result) {
    std::vector<std::string> sentences;
    const IndexTally& dropped = result.primary().answer.dropped;
    if (dropped.negative != 0) {
        sentences.push_back("dropped " + counted(dropped.negative, "negative id"));
    }
    if (dropped.bad != 0) {
        sentences.push_back("dropped bad indices: " + ops::describeBadIndices(*result.operation(), dropped));
    }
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
    if (!result.file) {
        return sentences;
    }
    const io::PointFile& file = *result.file;
    for (const std::size_t position : file.inExpressions) {
        if (const io::ColumnInfo& column = file.columns[position]; !column.zone.empty()) {
            sentences.push_back(std::format("Expressions take {} in UTC, and not in its zone {}.",
                                            io::columnInWords(file.columns, position),
                                            inQuotes(column.zone)));
        }
    }
    if (file.text.totalsLine != 0) {
        sentences.push_back(
            std::format("Line {} is labelled as a total, and is taken for a point; delete it if it is none.",
                        file.text.totalsLine));
    }
    return sentences;
}

std::string describeGrid(const Binning& binning, std::array<bool, 2> times) {
    const Shape shape = Shape::of(binning.shape());
    const std::vector<Axis> axes = binning.spanAxes();
    if (axes.empty()) {
        return std::format("{} shown as {} × {}, ids by lower bound of x among {}",
                           counted(shape.bins(), "segment"), shape.nx(), shape.ny(),
                           counted(std::get<LowerBoundAxis>(binning.axes()[0].kind).edges().size(), "edge"));
    }
    if (axes.size() == 1) {
        return counted(shape.nx(), "bin") + ", x " + describe(axes[0], times[0]);
    }
    return std::format("{} × {} bins, x {}, y {}", shape.nx(), shape.ny(), describe(axes[0], times[0]),
                       describe(axes[1], times[1]));
}

std::string describeGrid(const RunResult& result) {
    if (result.binning) {
        return describeGrid(*result.binning, {result.isTime(0), result.isTime(1)});
    }
    const Shape shape = result.shape();
    if (showsFeatures(result)) {
        return std::format("{} × {}", counted(shape.nx(), "segment"), counted(shape.ny(), "feature"));
    }
    return std::format("{} shown as {} × {}",
                       counted(shape.bins(), result.primary().answer.reduce <= Reduce::Sum ? "sum" : "bin"),
                       shape.nx(), shape.ny());
}

std::string describeSubject(const RunResult& result) {
    if (const io::ArrayName* observed = result.request.observed(); observed != nullptr && result.foreign) {
        return std::format("{}, {} of shape {}", shortName(*observed), result.foreign->type,
                           formatShape(result.foreign->shape));
    }
    if (!result.device || result.isOperator()) {
        return result.device ? result.device->label() : "";
    }
    return std::format("{}, kernel {}", result.device->label(), printable(nameOf(result.request.subject)));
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

std::array<std::string, 2> axisLabels(const RunResult& result) {
    if (!result.axes().empty()) {
        const auto label = [&](std::size_t axis) {
            return result.labels[axis].name.empty() ? std::string(1, "xy"[axis])
                                                    : printable(result.labels[axis].name);
        };
        return {label(0), label(1)};
    }
    const Shape shape = result.picture.value_or(Shape(1, 1));
    if (result.isOperator() && result.primary().answer.shown().shape == shape.dimensions()) {
        return {"axis 0", "axis 1"};
    }
    if (showsFeatures(result)) {
        return {"segment", "feature"};
    }
    const std::string_view number =
        result.isOperator() || (result.arrays() != nullptr && result.arrays()->width > 1) ? "index" : "id";
    return {std::format("{} div {}", number, shape.ny()), std::format("{} mod {}", number, shape.ny())};
}

std::string duration(double seconds) {
    return seconds < 1 ? std::format("{:.1f} ms", seconds * 1000) : std::format("{:.2f} s", seconds);
}

std::array<LedgerLine, skipCount + 8> ledgerLines(const Answer& answer, const Ledger& ledger) {
    const WeightLedger weights = answer.weights.value_or(WeightLedger{});
    const bool known = answer.binnedIsKnown;
    const auto skipped = [&](std::string_view label, Skip reason) {
        return LedgerLine{.label = label,
                          .rows = ledger[reason],
                          .weight = weights.skipped[static_cast<std::size_t>(reason)]};
    };
    return {{{.label = "Input", .rows = ledger.input, .weight = weights.input},
             {.label = "Binned", .rows = ledger.binned, .weight = weights.binned, .rowsAreKnown = known},
             {.label = "Filtered", .rows = ledger.filtered, .weighed = false, .rare = true},
             skipped("Below x", Skip::BelowX),
             skipped("Above x", Skip::AboveX),
             skipped("Below y", Skip::BelowY),
             skipped("Above y", Skip::AboveY),
             skipped("Not finite", Skip::NotFinite),
             skipped("Bad id", Skip::BadId),
             {.label = "Ignored", .rows = ledger.ignored, .weight = weights.ignored, .rare = true},
             {.label = "No value", .rows = ledger.noValue},
             {.label = "Bad cell", .rows = ledger.badCell, .rare = true},
             {.label = "Bad row", .rows = ledger.badRow, .rare = true},
             {.label = "Unaccounted",
              .rows = ledger.unaccounted(),
              .weight = weights.unaccounted,
              .rowsAreKnown = known}}};
}

} // namespace segscope
