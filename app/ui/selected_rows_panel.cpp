#include "app/ui/selected_rows_panel.h"

#include "core/support/text.h"

#include <QHeaderView>
#include <QTableWidget>

namespace segscope {

SelectedRowsPanel::SelectedRowsPanel() : RowsPanel(tr("Listed rows"), tr("Selected rows")) {
    scrollSideways();
    connect(table().horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int section) {
        const auto column = static_cast<std::size_t>(section);
        order_ = {.column = column, .descending = order_ && order_->column == column && !order_->descending};
        listed_ = false;
        list();
    });
}

void SelectedRowsPanel::setRows(std::shared_ptr<const RunResult> result,
                                const std::optional<Selection>& selection) {
    if (result_ == result && selection_ == selection) {
        return;
    }
    if (!result || !result_ || result->request.files() != result_->request.files()) {
        order_.reset();
    }
    result_ = std::move(result);
    selection_ = selection;
    listed_ = false;
    list();
}

void SelectedRowsPanel::showEvent(QShowEvent* /*event*/) {
    list();
}

void SelectedRowsPanel::list() {
    if (std::exchange(listed_, listed_ || isVisible())) {
        return;
    }
    if (!result_ || !isVisible() || !canSelect(*result_)) {
        present(result_ && isVisible() ? tr("Only points have rows to list.") : QString());
        return;
    }
    QString heading = selection_ ? tr("The selected rows") : tr("All the binned rows");
    heading += result_->versus ? tr(" of the first data set.") : tr(".");
    heading += order_ ? tr(" All of them were sorted.") : tr(" Click a heading to sort them.");
    present(heading, [result = result_, selection = selection_, order = order_](const Progress& progress) {
        io::RecordListing listing = listSelected(*result, selection, order, mostRows, progress);
        RowTable rows{.headings = std::move(listing.headings), .lines = {}};
        if (order && order->column < rows.headings.size()) {
            rows.headings[order->column] += order->descending ? " ▼" : " ▲";
        }
        for (const std::vector<io::CellText>& line : listing.lines) {
            std::ranges::transform(line, std::back_inserter(rows.lines.emplace_back()),
                                   [](const io::CellText& cell) { return printable(cell.text); });
        }
        return rows;
    });
}

} // namespace segscope
