#include "app/ui/columns_panel.h"

#include "core/io/query/profile.h"
#include "core/support/text.h"

#include <QAction>
#include <QTableWidget>

namespace segscope {

ColumnsPanel::ColumnsPanel() : RowsPanel(tr("About the columns"), tr("Columns of the file")) {
    scrollSideways();
    table().setContextMenuPolicy(Qt::ActionsContextMenu);
    for (std::size_t role = 0;
         const QString& text : {tr("Use as x"), tr("Use as y"), tr("Use as the weight")}) {
        table().addAction(text, this, [this, own = role++] { choose(own); });
    }
    connect(&table(), &QTableWidget::cellDoubleClicked, this, [this] { choose(0); });
}

void ColumnsPanel::setResult(const RunResult& result) {
    const std::optional<io::PointFile>& file = result.file;
    if (file && origin_ && file->origin.files == origin_->files && file->columns == columns_ &&
        result.stamps == stamps_ && file->origin.options.decimalMark == origin_->options.decimalMark) {
        return;
    }
    origin_ = file ? std::optional(file->origin) : std::nullopt;
    columns_ = file ? file->columns : std::vector<io::ColumnInfo>();
    marks_ = file ? file->marks : std::vector<std::optional<io::MarkUsed>>();
    stamps_ = result.stamps;
    listed_ = false;
    list();
}

void ColumnsPanel::showEvent(QShowEvent* /*event*/) {
    list();
}

void ColumnsPanel::list() {
    if (std::exchange(listed_, listed_ || isVisible())) {
        return;
    }
    if (!origin_ || !isVisible()) {
        present(tr("Open a file to see its columns."));
        return;
    }
    present(tr("Of every row, before any filter. Right-click a column to plot it."),
            [origin = *origin_, marks = marks_](const Progress& progress) {
                RowTable rows{.headings = {"", "Column", "Type", "Missing", "Range", "First cells"},
                              .lines = {}};
                for (const io::ColumnProfile& column : io::profileOf(origin, marks, progress).columns) {
                    rows.lines.push_back({std::to_string(column.position), printable(column.column.name),
                                          std::string(column.typeName()), grouped(column.missing),
                                          column.describeRange(), printable(listed(column.examples))});
                }
                return rows;
            });
}

void ColumnsPanel::choose(std::size_t role) {
    if (const QTableWidgetItem* position = table().item(table().currentRow(), 0);
        position != nullptr && position->text().toULongLong() < columns_.size()) {
        Q_EMIT chosen(role, QString::fromStdString(io::choiceFor(columns_, position->text().toULongLong())));
    }
}

} // namespace segscope
