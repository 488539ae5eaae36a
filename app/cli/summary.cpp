#include "app/cli/summary.h"

#include "app/cli/ledger_table.h"
#include "app/run/op_wording.h"
#include "app/run/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace segscope::cli {
namespace {

std::string describe(const Moments& fit, bool xAlone) {
    const double sigmaX = std::sqrt(fit.covariance[0][0]);
    const double sigmaY = std::sqrt(fit.covariance[1][1]);
    // The mean to a thousandth of σ: more digits are noise, and fewer may hide an offset.
    const auto mean = [](double value, double sigma) {
        const double digits = sigma > 0 && value != 0 ? 4 + std::floor(std::log10(std::abs(value))) -
                                                            std::floor(std::log10(sigma))
                                                      : 6;
        return std::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 1.0, 17.0)));
    };
    if (xAlone) {
        return std::format("mean {}, σ {:.4g}", mean(fit.mean[0], sigmaX), sigmaX);
    }
    std::string text = std::format("mean ({}, {}), σ ({:.4g}, {:.4g})", mean(fit.mean[0], sigmaX),
                                   mean(fit.mean[1], sigmaY), sigmaX, sigmaY);
    if (sigmaX > 0 && sigmaY > 0) {
        text += std::format(", ρ {:.3f}", fit.covariance[0][1] / sigmaX / sigmaY);
    }
    return text;
}

/// The verdict, its evidence, and any diagnosis.
std::string conclusionOf(const auto& result) {
    const std::string causes = summaryOf(result.diagnosis.findings);
    return std::format("{}.\n{}\n{}{}", headline(result), evidence(result), causes.empty() ? "" : "\n",
                       causes);
}

std::string firstElements(const Values& values) {
    constexpr std::size_t most = 12;
    const auto text = [&](std::size_t i) { return formatElement(values[i], values.type); };
    return listed(std::views::iota(std::size_t{0}, std::min(values.count, most)), text) +
           (values.count > most ? ", ..." : "");
}

} // namespace

std::string summaryOf(std::span<const Finding> findings, std::string_view indent) {
    std::string text;
    for (const Finding& finding : findings) {
        text +=
            std::format("{0}{1}\n{0}  {2}\n{0}  {3}: {4}\n", indent, titleOf(finding), finding.explanation,
                        finding.cause == Cause::Unexplained ? "Next" : "Fix", finding.fix);
    }
    return text;
}

std::string summaryOf(const OpResult& result) {
    std::vector<LedgerColumn> columns;
    result.forEachSide([&](std::string_view engine, const OpSide& side) {
        columns.push_back(
            {.engine = engine, .ledger = side.outcome.ledger, .weights = {}, .seconds = side.seconds});
    });
    const Array& array = result.primary().outcome.result;
    std::string text = std::format("Op      {} of {}\nResult  {}: [{}]\n", result.request.op->name,
                                   describeArray(result.request.operation.data), describeArray(array),
                                   firstElements(array.values));
    if (result.device) {
        text += std::format("GPU     {}\n", result.device->label());
    }
    return std::format("{}\n{}\n{}", text, ledgerTable(columns, "Used"), conclusionOf(result));
}

std::string summaryOf(const Result& result) {
    std::vector<LedgerColumn> columns;
    result.forEachSide([&](std::string_view engine, const Side& side) {
        columns.push_back({.engine = engine,
                           .ledger = side.histogram.ledger,
                           .weights = side.histogram.weights,
                           .seconds = side.seconds,
                           .known = side.histogram.known});
    });
    std::string text = std::format("Source  {}\nGrid    {}\n", describeSource(result), describeGrid(result));
    if (const auto& fit = result.primary().fit; fit && !result.isTime(0) && !result.isTime(1)) {
        text += std::format("Fit     {}, from bin centres\n", describe(*fit, result.xAlone()));
    }
    if (result.observed) {
        text += std::format("{:<8}{}\n", result.device ? "GPU" : "Output", describeSubject(result));
    }
    return std::format("{}\n{}\n{}", text, ledgerTable(columns), conclusionOf(result));
}

} // namespace segscope::cli
