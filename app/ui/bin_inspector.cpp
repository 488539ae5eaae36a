#include "app/ui/bin_inspector.h"

#include "app/run/inspection.h"
#include "app/run/wording.h"
#include "core/io/time.h"
#include "core/support/text.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>

#include <format>

namespace segscope {

namespace {

constexpr std::size_t mostRows = 500;

void fill(QTableWidget& table, const RunResult& result, std::span<const NumberedRow> rows) {
    const bool points = result.binning.has_value();
    const auto labels = axisLabels(result);
    QStringList headings{QObject::tr("Row, from 0"), points ? QObject::tr("x") : QObject::tr("id")};
    if (!result.axes().empty()) {
        headings = {headings.front(), QString::fromStdString(labels[0])};
    }
    const bool withY = result.axes().size() > 1;
    if (withY) {
        headings.append(QString::fromStdString(labels[1]));
    }
    const auto coordinate = [&](std::size_t axis, double value) {
        return result.isTime(axis) ? formatTime(value) : std::format("{}", value);
    };
    if (result.primary().answer.values) {
        headings.append(QObject::tr("value"));
    }
    table.setColumnCount(static_cast<int>(headings.size()));
    table.setHorizontalHeaderLabels(headings);
    table.setRowCount(static_cast<int>(rows.size()));
    for (int line = 0; const auto& [position, row] : rows) {
        std::vector cells{grouped(position), points ? coordinate(0, row.x) : std::to_string(row.ix)};
        if (withY) {
            cells.push_back(coordinate(1, row.y));
        }
        cells.push_back(std::format("{}", row.value));
        for (int column = 0; column < table.columnCount(); ++column) {
            table.setItem(
                line, column,
                new QTableWidgetItem(QString::fromStdString(cells[static_cast<std::size_t>(column)])));
        }
        ++line;
    }
}

} // namespace

BinInspector::BinInspector() : heading_(new QLabel), table_(new QTableWidget) {
    heading_->setAccessibleName(tr("Pinned bin"));
    heading_->setTextFormat(Qt::PlainText);
    heading_->setWordWrap(true);
    heading_->setAlignment(Qt::AlignTop);
    heading_->setFixedWidth(240);
    table_->setAccessibleName(tr("Rows in the bin"));
    table_->setEditTriggers(QTableWidget::NoEditTriggers);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 4);
    layout->addWidget(heading_);
    layout->addWidget(table_, 1);
    connect(&jobs_, &BackgroundJobs::failed, heading_, &QLabel::setText);
    inspect(nullptr, std::nullopt);
}

void BinInspector::inspect(const std::shared_ptr<const RunResult>& result, std::optional<std::size_t> bin) {
    jobs_.cancel();
    table_->setRowCount(0);
    table_->setColumnCount(0);
    if (!result || !bin) {
        heading_->setText(tr("Click a bin to list the input rows in it. The arrow keys move it, and W steps "
                             "through the worst."));
        return;
    }
    const QString name = QString::fromStdString(describeBin(*result, *bin))
                             .replace(QStringLiteral("    "), QStringLiteral("\n"));
    heading_->setText(name);
    if (!result->problem) {
        return; // partial results have no rows
    }
    jobs_.start([this, result, name, id = *bin](const BackgroundJobs::Context& context) {
        context.tell([this, result, name,
                      rows = rowsInBin(*result, id, mostRows, during(context.progress, "Searching"))] {
            fill(*table_, *result, rows);
            heading_->setText(name + (rows.size() == mostRows
                                          ? tr("\nThe first %1 rows are listed.").arg(mostRows)
                                          : QString()));
        });
    });
}

} // namespace segscope
