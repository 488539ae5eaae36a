#include "app/cli/ledger_table.h"

#include "app/run/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <format>

namespace segscope::cli {

namespace {

auto linesOf(const LedgerColumn& column) {
    return ledgerLines(column.ledger, column.weights.value_or(WeightLedger{}));
}

std::string cellOf(const LedgerColumn& column, std::size_t line, bool ofRows) {
    const auto lines = linesOf(column);
    if (!ofRows) {
        return formatWeight(lines[line].weight);
    }
    const bool unknown = column.known == Known::Values && (line == 1 || line + 1 == lines.size());
    return unknown ? "unknown" : grouped(lines[line].rows);
}

} // namespace

std::string ledgerTable(std::span<const LedgerColumn> columns, std::string_view binned) {
    const bool weighted = columns.front().weights.has_value();
    std::string table;
    const auto addRow = [&](std::string_view label, const auto& textOf) {
        table += std::format("{:<12}", label);
        for (const LedgerColumn& column : columns) {
            table += std::format("{:>{}}", textOf(column), weighted ? 26 : 19);
        }
        table += '\n';
    };
    const auto addLedger = [&](std::string_view title, bool ofRows) {
        addRow(title, [](const LedgerColumn& column) { return column.engine; });
        const auto lines = ledgerLines({});
        for (std::size_t i = 0; i < lines.size(); ++i) {

            const bool always = i < 2 || i + 1 == lines.size();
            if (always || std::ranges::any_of(columns, [&](const LedgerColumn& column) {
                    return linesOf(column)[i].rows != 0;
                })) {
                addRow(i == 1 ? binned : lines[i].label,
                       [&](const LedgerColumn& column) { return cellOf(column, i, ofRows); });
            }
        }
    };
    addLedger(weighted ? "Rows" : "", true);
    addRow("Time",
           [](const LedgerColumn& column) { return column.seconds > 0 ? duration(column.seconds) : ""; });
    if (weighted) {
        table += '\n';
        addLedger("Weight", false);
    }
    return table;
}

} // namespace segscope::cli
