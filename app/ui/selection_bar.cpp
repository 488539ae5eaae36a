#include "app/ui/selection_bar.h"

#include "app/run/wording.h"
#include "core/support/text.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <format>

namespace segscope {

SelectionBar::SelectionBar(HeatmapView& heatmaps) : heatmaps_(heatmaps), count_(new QLabel) {
    count_->setAccessibleName(tr("Selection"));
    count_->setFont(figureFont(13, QFont::Bold));
    count_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(count_);
    hide();

    connect(&heatmaps, &HeatmapView::brushed, this,
            [this](const std::optional<Selection>& drawn, bool finished) {
                if (result_ && canSelect(*result_)) {
                    selection_ = drawn ? std::optional(snapped(*result_, *drawn)) : std::nullopt;
                    count(finished);
                    if (finished) {
                        Q_EMIT selected(selection_);
                    }
                }
            });
}

void SelectionBar::offer(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    layout()->addWidget(button);
}

void SelectionBar::setResult(std::shared_ptr<const RunResult> result) {
    result_ = std::move(result);
    count(true);
}

void SelectionBar::setSelection(const std::optional<Selection>& selection) {
    if (std::exchange(selection_, selection) != selection) {
        count(true);
    }
}

void SelectionBar::count(bool settled) {
    jobs_.cancel();
    const bool any = selection_ && result_ && canSelect(*result_);
    setVisible(any);
    if (!any || !selection_) {
        heatmaps_.setSelection(std::nullopt, std::nullopt);
        return;
    }
    const Selection selection = *selection_;
    SelectedBins bins = selectedBins(*result_, selection);
    std::vector rows{bins.rows};
    if (result_->versus) {
        rows.push_back(selectedBins(*result_->versus, selection).rows);
    }
    say(rows, bins.exact);
    if (settled && !bins.exact) {
        jobs_.start([this, result = result_, selection](const BackgroundJobs::Context& context) {
            std::vector counts{countSelected(*result, selection, during(context.progress, "Counting"))};
            if (result->versus) {
                counts.push_back(
                    countSelected(*result->versus, selection, during(context.progress, "Counting")));
            }
            context.tell([this, counts] { say(counts, true); });
        });
    }
    heatmaps_.setSelection(selection_, std::move(bins));
}

void SelectionBar::say(std::span<const std::int64_t> rows, bool exact) {
    const std::string words = rows.size() > 1
                                  ? std::format("{} and {} rows selected", grouped(rows[0]), grouped(rows[1]))
                                  : std::format("{} selected ({})", counted(rows[0], "row"),
                                                share(rows[0], result_->primary().answer.ledger.binned));
    count_->setText((exact ? QString() : tr("About ")) + QString::fromStdString(words));
}

} // namespace segscope
