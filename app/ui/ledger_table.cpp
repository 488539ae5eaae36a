#include "app/ui/ledger_table.h"

#include "app/analysis/wording.h"
#include "app/ui/widget_theme.h"
#include "core/text.h"

#include <QHeaderView>

namespace segscope {

LedgerTable::LedgerTable() {
    QStringList labels;
    for (const LedgerLine& line : ledgerLines({})) {
        labels.append(QString::fromUtf8(line.label));
    }
    labels.append(tr("Time"));
    setColumnCount(static_cast<int>(labels.size()));
    setHorizontalHeaderLabels(labels);
    setAccessibleName(tr("Ledger"));
    setToolTip(tr("Where every input row went. Unaccounted rows are those that the kernel lost."));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::NoFocus);
    setCornerButtonEnabled(false);
    setShowGrid(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionsClickable(false);
        header->setSectionResizeMode(QHeaderView::Fixed);
    }
}

void LedgerTable::setResult(const Result& result) {
    setRowCount(0);
    const Ledger& expected = result.primary().histogram.ledger;
    if (result.reference) {
        addSide(tr("CPU"), *result.reference, expected);
    }
    if (result.observed) {
        addSide(tr("GPU"), *result.observed, expected);
    }
    setFixedHeight(horizontalHeader()->sizeHint().height() + verticalHeader()->length() + 2 * frameWidth());
    fitColumns();
}

void LedgerTable::addSide(const QString& name, const Side& side, const Ledger& expected) {
    const int row = rowCount();
    insertRow(row);
    setVerticalHeaderItem(row, new QTableWidgetItem(name));
    int column = 0;
    const auto add = [&](const std::string& text) {
        auto* cell = new QTableWidgetItem(QString::fromStdString(text));
        cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        setItem(row, column++, cell);
        return cell;
    };
    const Theme theme = themeOf(*this);
    const auto lines = ledgerLines(side.histogram.ledger);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        QTableWidgetItem* cell = add(grouped(lines[i].rows));
        const bool unaccounted = i + 1 == lines.size();
        if (lines[i].rows != (unaccounted ? 0 : ledgerLines(expected)[i].rows)) {
            QFont bold = font();
            bold.setBold(true);
            cell->setFont(bold);
            cell->setForeground(theme.bad);
        } else if (lines[i].rows == 0) {
            cell->setForeground(theme.faint);
        }
    }
    add(duration(side.seconds));
}

void LedgerTable::resizeEvent(QResizeEvent* event) {
    QTableWidget::resizeEvent(event);
    fitColumns();
}

/// Equal columns would cut the long numbers short while the zeros have room to spare.
void LedgerTable::fitColumns() {
    resizeColumnsToContents();
    int spare = viewport()->width() - horizontalHeader()->length();
    for (int column = 0; column < columnCount(); ++column) {
        const int part = spare / (columnCount() - column);
        setColumnWidth(column, columnWidth(column) + part);
        spare -= part;
    }
}

} // namespace segscope
