#include "app/cli/summary.h"

#include "app/analysis/op_wording.h"
#include "app/analysis/wording.h"
#include "app/cli/ledger_table.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace segscope::cli {
namespace {

std::string describe(const Moments& fit) {
    const double sigmaX = std::sqrt(fit.covariance[0][0]);
    const double sigmaY = std::sqrt(fit.covariance[1][1]);
    // The mean to a thousandth of σ: more digits are noise, and fewer may hide an offset.
    const auto mean = [](double value, double sigma) {
        const double digits = sigma > 0 && value != 0 ? 4 + std::floor(std::log10(std::abs(value))) -
                                                            std::floor(std::log10(sigma))
                                                      : 6;
        return std::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 1.0, 17.0)));
    };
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

} // namespace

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
    return std::format("{}\n{}\n{}.\n{}\n", text, ledgerTable(columns, "Used"), headline(result),
                       evidence(result));
}

std::string summaryOf(const Result& result) {
    std::vector<LedgerColumn> columns;
    result.forEachSide([&](std::string_view engine, const Side& side) {
        columns.push_back({.engine = engine,
                           .ledger = side.histogram.ledger,
                           .weights = side.histogram.weights,
                           .seconds = side.seconds});
    });
    std::string text =
        std::format("Source  {}\nGrid    {}\n", describeSource(result), describeGrid(result.binning));
    if (const auto& fit = result.primary().fit) {
        text += std::format("Fit     {}, from bin centres\n", describe(*fit));
    }
    if (result.device) {
        text += std::format("GPU     {}\n", describeGpu(result));
    }
    return std::format("{}\n{}\n{}.\n{}\n", text, ledgerTable(columns), headline(result), evidence(result));
}

} // namespace segscope::cli
