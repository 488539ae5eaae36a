#include "app/cli/summary.h"

#include "app/analysis/wording.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace segscope::cli {
namespace {

struct NamedSide {
    std::string_view name;
    const Side* side;
};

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

std::string ledgerTable(const std::vector<NamedSide>& sides) {
    std::string table;
    const auto addRow = [&](std::string_view label, const auto& cellOf) {
        table += std::format("{:<12}", label);
        for (const NamedSide& each : sides) {
            table += std::format("{:>19}", cellOf(each));
        }
        table += '\n';
    };
    addRow("", [](const NamedSide& each) { return each.name; });
    const auto lines = ledgerLines({});
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const auto rowsOf = [&](const NamedSide& each) {
            return ledgerLines(each.side->histogram.ledger)[i].rows;
        };
        const bool always = i < 2 || i + 1 == lines.size();
        if (always || std::ranges::any_of(sides, [&](const NamedSide& each) { return rowsOf(each) != 0; })) {
            addRow(lines[i].label, [&](const NamedSide& each) { return grouped(rowsOf(each)); });
        }
    }
    addRow("Time", [](const NamedSide& each) { return duration(each.side->seconds); });
    return table;
}

} // namespace

std::string summaryOf(const Result& result) {
    std::vector<NamedSide> sides;
    if (result.reference) {
        sides.push_back({.name = "CPU", .side = &*result.reference});
    }
    if (result.observed) {
        sides.push_back({.name = "GPU", .side = &*result.observed});
    }

    std::string text =
        std::format("Source  {}\nGrid    {}\n", describeSource(result), describeGrid(result.binning));
    if (const auto& fit = result.primary().fit) {
        text += std::format("Fit     {}, from bin centres\n", describe(*fit));
    }
    if (result.device) {
        text += std::format("GPU     {}\n", describeGpu(result));
    }
    return std::format("{}\n{}\n{}.\n{}\n", text, ledgerTable(sides), headline(result), evidence(result));
}

} // namespace segscope::cli
