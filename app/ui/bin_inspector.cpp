#include "app/ui/bin_inspector.h"

#include "app/run/wording.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <format>

namespace segscope {

namespace {

RowTable tableOf(const RunResult& result, std::span<const NumberedRow> rows) {
    const bool points = result.binning.has_value();
    const auto labels = axisLabels(result);
    RowTable table{.headings = {"Row, from 0", points ? "x" : "id"}, .lines = {}};
    if (!result.axes().empty()) {
        table.headings.back() = labels[0];
    }
    const bool withY = result.axes().size() > 1;
    if (withY) {
        table.headings.push_back(labels[1]);
    }
    const auto coordinate = [&](std::size_t axis, double value) {
        if (const Categories names =
                axis < result.axes().size() ? result.axes()[axis].categories() : nullptr) {
            return names->at(static_cast<std::size_t>(value));
        }
        return result.isTime(axis) ? formatTime(value) : std::format("{}", value);
    };
    if (result.primary().answer.values) {
        table.headings.emplace_back("value");
    }
    for (const auto& [position, row] : rows) {
        std::vector<std::string>& cells = table.lines.emplace_back(
            std::vector{grouped(position), points ? coordinate(0, row.x) : std::to_string(row.ix)});
        if (withY) {
            cells.push_back(coordinate(1, row.y));
        }
        cells.push_back(std::format("{}", row.value));
    }
    return table;
}

} // namespace

BinInspector::BinInspector() : RowsPanel(tr("Pinned bin"), tr("Rows in the bin")) {
    inspect(nullptr, std::nullopt);
}

void BinInspector::inspect(const std::shared_ptr<const RunResult>& result, std::optional<std::size_t> bin) {
    if (!result || !bin) {
        present(tr("Click a bin to list the input rows in it. The arrow keys move it, and W steps through "
                   "the worst."));
        return;
    }
    const QString name = QString::fromStdString(describeBin(*result, *bin))
                             .replace(QStringLiteral("    "), QStringLiteral("\n"));
    if (!result->problem) {
        present(name); // partial results have no rows
        return;
    }
    present(name, [result, id = *bin](const Progress& progress) {
        return tableOf(*result, rowsInBin(*result, id, mostRows, progress));
    });
}

} // namespace segscope
