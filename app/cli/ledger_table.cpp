#include "app/cli/ledger_table.h"

#include "app/analysis/wording.h"
#include "core/text.h"

#include <algorithm>
#include <format>

namespace segscope::cli {

std::string ledgerTable(std::span<const LedgerColumn> columns, std::string_view binned) {
    const bool weighted = columns.front().weights.has_value();
    std::string table;
    const auto addRow = [&](std::string_view label, const auto& cellOf) {
        table += std::format("{:<12}", label);
        for (const LedgerColumn& column : columns) {
            table += std::format("{:>{}}", cellOf(column), weighted ? 26 : 19);
        }
        table += '\n';
    };
    const auto addLedger = [&](std::string_view title, bool ofRows) {
        addRow(title, [](const LedgerColumn& column) { return column.engine; });
        const auto lines = ledgerLines({});
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const auto lineOf = [&](const LedgerColumn& column) {
                return ledgerLines(column.ledger, column.weights.value_or(WeightLedger{}))[i];
            };
            const bool always = i < 2 || i + 1 == lines.size();
            if (always || std::ranges::any_of(columns, [&](const LedgerColumn& column) {
                    return lineOf(column).rows != 0;
                })) {
                addRow(i == 1 ? binned : lines[i].label, [&](const LedgerColumn& column) {
                    const bool unknown = column.known == Known::Values && (i == 1 || i + 1 == lines.size());
                    const std::string rows = unknown ? "unknown" : grouped(lineOf(column).rows);
                    return ofRows ? rows : formatWeight(lineOf(column).weight);
                });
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
