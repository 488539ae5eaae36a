#include "app/ui/table_text.h"

#include <QTableWidget>
#include <set>

namespace segscope {
namespace {

/// After an apostrophe where a spreadsheet would take it for a formula.
QString clipboardCell(const QTableWidgetItem* item) {
    QString text = item != nullptr ? item->text().simplified() : QString();
    bool number = false;
    std::ignore = QString(text).remove(u',').toDouble(&number);
    return !number && !text.isEmpty() && QStringView(u"=+-@\"").contains(text[0]) ? u'\'' + text : text;
}

} // namespace

QString selectedText(const QTableWidget& table) {
    const bool all = !table.selectionModel()->hasSelection();
    std::set<int> rows;
    std::set<int> columns;
    for (const QTableWidgetSelectionRange& range :
         all ? QList{QTableWidgetSelectionRange(0, 0, table.rowCount() - 1, table.columnCount() - 1)}
             : table.selectedRanges()) {
        for (int row = range.topRow(); row <= range.bottomRow(); ++row) {
            rows.insert(row);
        }
        for (int column = range.leftColumn(); column <= range.rightColumn(); ++column) {
            columns.insert(column);
        }
    }
    QStringList lines;
    if (columns.size() > 1) {
        rows.insert(-1);
    }
    for (const int row : rows) {
        QStringList cells;
        for (const int column : columns) {
            const QString cell =
                clipboardCell(row < 0 ? table.horizontalHeaderItem(column) : table.item(row, column));
            const bool sorted = row < 0 && (cell.endsWith(u" ▲") || cell.endsWith(u" ▼"));
            cells.append(cell.chopped(sorted ? 2 : 0));
        }
        lines.append(cells.join(u'\t'));
    }
    return lines.join(u'\n');
}

} // namespace segscope
