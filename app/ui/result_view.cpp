#include "app/ui/result_view.h"

#include "app/ui/banner.h"
#include "app/ui/heatmap_view.h"
#include "app/ui/ledger_table.h"
#include "app/ui/widget_theme.h"

#include <QBoxLayout>

namespace segscope {

ResultView::ResultView()
    : error_(new Banner(tr("Error"), 14)),
      verdict_(new Banner(tr("Verdict"), 22)),
      diagnosis_(new Banner(tr("Diagnosis"), 15)),
      heatmaps_(new HeatmapView),
      ledger_(new LedgerTable) {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 16, 20, 16);
    layout->setSpacing(12);
    layout->addWidget(error_);
    layout->addWidget(verdict_);
    layout->addWidget(diagnosis_);
    layout->addWidget(heatmaps_, 1);
    layout->addWidget(ledger_);

    error_->layout()->setContentsMargins(12, 8, 12, 8);
    error_->setAutoFillBackground(true);
    error_->hide();
    ledger_->hide();
}

void ResultView::setOutcome(const std::shared_ptr<const Outcome>& outcome) {
    const Figure& figure = outcome->figure;
    const Theme theme = themeOf(*this);
    error_->hide();
    verdict_->say(figure.headline, figure.evidence,
                  outcome->result.gpuFailure.empty() ? theme.of(figure.verdict) : theme.caution);
    diagnosis_->say(figure.causes, figure.diagnosis, theme.text);
    diagnosis_->setVisible(!figure.causes.isEmpty());
    heatmaps_->setFigure({outcome, &figure});
    ledger_->show();
    ledger_->setResult(outcome->result);
}

void ResultView::setError(const QString& message, const QString& consequence) {
    const Theme theme = themeOf(*this);
    QColor tint = theme.caution;
    tint.setAlpha(30);
    QPalette palette;
    palette.setColor(error_->backgroundRole(), tint);
    error_->setPalette(palette);
    error_->say(message, consequence, theme.caution);
}

} // namespace segscope
