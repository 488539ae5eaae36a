#include "app/cli/commands.h"
#include "app/run/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace segscope::cli {
namespace {

std::string describe(const Moments& fit, bool oneAxis) {
    const double sigmaX = std::sqrt(fit.covariance[0][0]);
    const double sigmaY = std::sqrt(fit.covariance[1][1]);
    // The mean to a thousandth of σ: more digits are noise, and fewer may hide an offset.
    const auto mean = [](double value, double sigma) {
        const double digits = sigma > 0 && value != 0 ? 4 + std::floor(std::log10(std::abs(value))) -
                                                            std::floor(std::log10(sigma))
                                                      : 6;
        return std::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 1.0, 17.0)));
    };
    if (oneAxis) {
        return std::format("mean {}, σ {:.4g}", mean(fit.mean[0], sigmaX), sigmaX);
    }
    std::string text = std::format("mean ({}, {}), σ ({:.4g}, {:.4g})", mean(fit.mean[0], sigmaX),
                                   mean(fit.mean[1], sigmaY), sigmaX, sigmaY);
    if (sigmaX > 0 && sigmaY > 0) {
        text += std::format(", ρ {:.3f}", fit.covariance[0][1] / sigmaX / sigmaY);
    }
    return text;
}

std::string firstElements(const Values& values) {
    constexpr std::size_t most = 12;
    const auto text = [&](std::size_t i) { return formatElement(values[i], values.type); };
    return listed(std::views::iota(std::size_t{0}, std::min(values.count, most)), text) +
           (values.count > most ? ", ..." : "");
}

/// The ledgers side by side, without the lines that hold no rows, and then the weights if there are any.
/// The first two lines of a ledger and its last always are, and the others where a side has such rows.
bool isShown(const Result& result, std::size_t line, std::size_t lines) {
    bool shown = line < 2 || line + 1 == lines;
    result.forEachSide(
        [&](Role /*role*/, const Side& side) { shown = shown || ledgerLines(result, side)[line].rows != 0; });
    return shown;
}

std::string ledgerTable(const Result& result) {
    const bool weighted = result.primary().answer.weights.has_value();
    std::string table;
    const auto addRow = [&](std::string_view label, const auto& textOf) {
        table += std::format("{:<12}", label);
        result.forEachSide([&](Role role, const Side& side) {
            table += std::format("{:>{}}", textOf(role, side), weighted ? 26 : 19);
        });
        table += '\n';
    };
    const auto addLedger = [&](std::string_view title, const auto& cellOf) {
        addRow(title, [&](Role role, const Side& /*side*/) { return result.nameOf(role); });
        const auto lines = ledgerLines();
        for (std::size_t i = 0; i < lines.size(); ++i) {
            if (isShown(result, i, lines.size())) {
                addRow(i == 1 && result.isOperator() ? "Used" : lines[i].label,
                       [&](Role /*role*/, const Side& side) { return cellOf(ledgerLines(result, side)[i]); });
            }
        }
    };
    const std::string_view unit = weighted ? "Rows" : "";
    addLedger(result.ledgerUnit() == "value" ? "Values" : unit,
              [](const LedgerLine& line) { return line.rowsAreKnown ? grouped(line.rows) : "unknown"; });
    if (result.problem) {
        addRow("Time", [](Role /*role*/, const Side& side) {
            return side.seconds > 0 ? duration(side.seconds) : "";
        });
    }
    if (weighted) {
        table += '\n';
        addLedger("Weight",
                  [](const LedgerLine& line) { return line.weighed ? formatWeight(line.weight) : ""; });
    }
    return table;
}

} // namespace

std::string summaryOf(const RunResult& result) {
    std::string text =
        std::format("{:<8}{}\n", result.isOperator() ? "Op" : "Source", describeSource(result));
    const Array& array = result.primary().answer.shown();
    text += result.isOperator()
                ? std::format("Result  {}: [{}]\n", describeArray(array), firstElements(array.values))
                : std::format("Grid    {}\n", describeGrid(result));
    if (const auto& fit = result.primary().fit; fit && !result.isTime(0) && !result.isTime(1)) {
        text += std::format("Fit     {}, from bin centres\n", describe(*fit, result.axes().size() == 1));
    }
    if (result.observed) {
        text += std::format("{:<8}{}\n", result.device ? "GPU" : "Output", describeSubject(result));
    }
    text += '\n' + ledgerTable(result);
    if (result.versus) {
        text +=
            std::format("\nVersus  {}\n\n{}", describeSource(*result.versus), ledgerTable(*result.versus));
    }
    const std::string causes = segscope::summaryOf(result.worst().diagnosis.findings);
    return std::format("{}\n{}.\n{}\n{}{}", text, headline(result), evidence(result),
                       causes.empty() ? "" : "\n", causes);
}

} // namespace segscope::cli
