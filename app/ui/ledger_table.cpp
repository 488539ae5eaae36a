#include "app/ui/ledger_table.h"

#include "app/run/wording.h"
#include "app/ui/widget_theme.h"
#include "core/support/text.h"

#include <QHeaderView>

namespace segscope {

void forEachLedger(const RunResult& result,
                   const std::function<void(const QString&, const RunResult&, const Side&)>& use) {
    for (const RunResult* set : {&result, result.versus.get()}) {
        if (set != nullptr) {
            const QString which = set == &result ? QObject::tr("First, ") : QObject::tr("Second, ");
            set->forEachSide([&](Role role, const Side& side) {
                use((result.versus ? which : QString()) + QString::fromUtf8(set->nameOf(role)), *set, side);
            });
        }
    }
}

LedgerTable::LedgerTable() {
    QStringList labels;
    for (const LedgerLine& line : ledgerLines()) {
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
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSectionsClickable(false);
        header->setSectionResizeMode(QHeaderView::Fixed);
    }
}

void LedgerTable::setResult(const RunResult& result) {
    setRowCount(0);
    const bool values = result.ledgerUnit() == "value";
    std::vector<bool> used(static_cast<std::size_t>(columnCount()));
    forEachLedger(result, [&](const QString& name, const RunResult& set, const Side& side) {
        addSide(values ? tr("%1 values").arg(name) : name, set, side, Measure::Rows);
        for (std::size_t column = 0; const LedgerLine& line : ledgerLines(set, side)) {
            used[column] = used[column] || !line.rare || line.rows != 0;
            setColumnHidden(static_cast<int>(column), !used[column]);
            ++column;
        }
    });
    if (result.primary().answer.weights) {
        forEachLedger(result, [&](const QString& name, const RunResult& set, const Side& side) {
            addSide(tr("%1 weight").arg(name), set, side, Measure::Weight);
        });
    }
    setFixedHeight(horizontalHeader()->sizeHint().height() + verticalHeader()->length() + 2 * frameWidth());
    fitColumns();
}

void LedgerTable::addSide(const QString& name, const RunResult& result, const Side& side, Measure measure) {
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
    const auto amountOf = [&](const LedgerLine& line) {
        return measure == Measure::Rows ? static_cast<double>(line.rows) : line.weight;
    };
    const auto lines = ledgerLines(result, side);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const double amount = amountOf(lines[i]);
        // A weight's every digit would not fit, and is in its tooltip.
        QTableWidgetItem* cell =
            add(measure == Measure::Rows ? grouped(lines[i].rows)
                                         : formatWeight(QString::number(amount, 'g', 7).toDouble()));
        cell->setToolTip(QString::fromStdString(formatWeight(amount)));
        const bool unaccounted = i + 1 == lines.size();
        if (measure == Measure::Weight && !lines[i].weighed) {
            cell->setText({});
        } else if (measure == Measure::Rows && !lines[i].rowsAreKnown) {
            cell->setText(tr("unknown"));
            cell->setToolTip(tr("Sums do not tell how many rows they took"));
        } else if (amount != (unaccounted ? 0 : amountOf(ledgerLines(result, result.primary())[i]))) {
            QFont bold = font();
            bold.setBold(true);
            cell->setFont(bold);
            cell->setForeground(theme.bad);
        } else if (amount == 0) {
            cell->setForeground(theme.faint);
        }
    }
    add(measure == Measure::Rows && side.seconds > 0 ? duration(side.seconds) : "");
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
        const int part = isColumnHidden(column) ? 0 : spare / (columnCount() - column);
        setColumnWidth(column, columnWidth(column) + part);
        spare -= part;
    }
}

} // namespace segscope
