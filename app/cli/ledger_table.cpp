#include "app/cli/ledger_table.h"

#include "app/run/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <format>

namespace segscope::cli {

namespace {

auto linesOf(const Side& side) {
    return ledgerLines(side.answer.ledger, side.answer.weights.value_or(WeightLedger{}));
}

std::string cellOf(const Side& side, std::size_t line, bool ofRows) {
    const auto lines = linesOf(side);
    if (!ofRows) {
        return formatWeight(lines[line].weight);
    }
    const bool unknown = !side.answer.binnedIsKnown && (line == 1 || line + 1 == lines.size());
    return unknown ? "unknown" : grouped(lines[line].rows);
}

} // namespace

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
    const auto addLedger = [&](std::string_view title, bool ofRows) {
        addRow(title, [&](Role role, const Side& /*side*/) { return result.nameOf(role); });
        const auto lines = ledgerLines({});
        for (std::size_t i = 0; i < lines.size(); ++i) {
            bool shown = i < 2 || i + 1 == lines.size();
            result.forEachSide(
                [&](Role /*role*/, const Side& side) { shown = shown || linesOf(side)[i].rows != 0; });
            if (shown) {
                addRow(i == 1 && result.isOperator() ? "Used" : lines[i].label,
                       [&](Role /*role*/, const Side& side) { return cellOf(side, i, ofRows); });
            }
        }
    };
    addLedger(weighted ? "Rows" : "", true);
    if (result.problem) {
        addRow("Time", [](Role /*role*/, const Side& side) {
            return side.seconds > 0 ? duration(side.seconds) : "";
        });
    }
    if (weighted) {
        table += '\n';
        addLedger("Weight", false);
    }
    return table;
}

} // namespace segscope::cli
