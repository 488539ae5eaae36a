#include "app/ui/rows_panel.h"

#include "app/ui/document.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTableWidget>

namespace segscope {

RowsPanel::RowsPanel(const QString& headingName, const QString& tableName)
    : heading_(new QLabel), table_(new QTableWidget) {
    heading_->setAccessibleName(headingName);
    heading_->setTextFormat(Qt::PlainText);
    heading_->setWordWrap(true);
    heading_->setAlignment(Qt::AlignTop);
    heading_->setFixedWidth(240);
    table_->setAccessibleName(tableName);
    table_->setEditTriggers(QTableWidget::NoEditTriggers);
    table_->setTabKeyNavigation(false);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 6, 8, 4);
    layout->addWidget(heading_);
    layout->addWidget(table_, 1);
    connect(&jobs_, &BackgroundJobs::failed, heading_,
            [this](const QString& message) { heading_->setText(withControls(message)); });
}

void RowsPanel::scrollSideways() {
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Interactive);
    table_->horizontalHeader()->setResizeContentsPrecision(20);
    table_->horizontalHeader()->setMaximumSectionSize(480);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->setWordWrap(false);
    heading_->setFixedWidth(170);
}

void RowsPanel::present(const QString& heading, std::function<RowTable(const Progress&)> find) {
    jobs_.cancel();
    fill({});
    heading_->setText(heading);
    if (!find) {
        return;
    }
    jobs_.start([this, heading, find = std::move(find)](const BackgroundJobs::Context& context) {
        context.tell([this, heading, rows = find(during(context.progress, "Searching"))] {
            fill(rows);
            heading_->setText(heading + (rows.lines.size() == mostRows
                                             ? tr("\nThe first %1 rows are listed.").arg(mostRows)
                                             : QString()));
        });
    });
}

void RowsPanel::fill(const RowTable& rows) {
    QStringList headings;
    std::ranges::transform(rows.headings, std::back_inserter(headings), QString::fromStdString);
    table_->setColumnCount(static_cast<int>(headings.size()));
    table_->setHorizontalHeaderLabels(headings);
    table_->setRowCount(static_cast<int>(rows.lines.size()));
    for (int line = 0; const std::vector<std::string>& cells : rows.lines) {
        for (int column = 0; column < table_->columnCount(); ++column) {
            table_->setItem(
                line, column,
                new QTableWidgetItem(QString::fromStdString(cells[static_cast<std::size_t>(column)])));
        }
        ++line;
    }
    if (table_->columnCount() > 0 &&
        table_->horizontalHeader()->sectionResizeMode(0) == QHeaderView::Interactive) {
        table_->resizeColumnsToContents();
    }
}

} // namespace segscope
