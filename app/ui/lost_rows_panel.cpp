#include "app/ui/lost_rows_panel.h"

#include "core/support/text.h"

namespace segscope {

void LostRowsPanel::setResult(std::shared_ptr<const RunResult> result) {
    result_ = std::move(result);
    list();
}

void LostRowsPanel::showEvent(QShowEvent* /*event*/) {
    list();
}

void LostRowsPanel::list() {
    if (!result_ || !isVisible()) {
        present({});
        return;
    }
    if (const std::string why = whyNoWrongedRows(*result_); !why.empty()) {
        present(tr("No rows are listed, since %1.").arg(QString::fromStdString(why)));
        return;
    }
    const diagnosis::Stretch& total = result_->diagnosis.trace->total();
    QStringList fates;
    for (const auto& [count, fate] : {std::pair{total.lost, "lost"},
                                      {total.moved, "moved"},
                                      {total.repeated, "repeated"},
                                      {total.admitted, "admitted"}}) {
        if (count != 0) {
            fates.append(QString::fromStdString(
                counted(count / result_->valuesPerRow(), result_->ledgerUnit()) + ' ' + fate));
        }
    }
    present(fates.join(QStringLiteral(", ")) + tr(". Ctrl+L exports them all."),
            [result = result_](const Progress& progress) {
                return wrongedRowTable(*result, mostRows, progress);
            });
}

} // namespace segscope
