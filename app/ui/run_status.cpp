#include "app/ui/run_status.h"

#include <QAction>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace segscope {

RunStatus::RunStatus(QAction* cancel)
    : device_(new QLabel), stage_(new QLabel), progress_(new QProgressBar), cancel_(new QToolButton) {
    device_->setTextFormat(Qt::PlainText);
    device_->setAccessibleName(tr("Device"));
    device_->setMinimumWidth(1);
    stage_->setAccessibleName(tr("Stage"));
    progress_->setRange(0, 1000);
    progress_->setFixedWidth(180);
    cancel_->setDefaultAction(cancel);
    // As tall as when it is busy, so that the heatmaps do not jump with every run.
    device_->setMinimumHeight(std::max(cancel_->sizeHint().height(), progress_->sizeHint().height()));
    setContentsMargins(10, 0, 4, 0);
    addWidget(device_, 1);
    addPermanentWidget(stage_);
    addPermanentWidget(progress_);
    addPermanentWidget(cancel_);
    setBusy(false);
}

void RunStatus::setDevice(const QString& text) {
    device_->setText(text);
}

void RunStatus::setProgress(Task task, const QString& stage, int permille) {
    busy_.insert(task);
    stage_->setText(stage);
    progress_->setValue(permille);
    setBusy(true);
}

void RunStatus::setIdle(Task task) {
    busy_.erase(task);
    setBusy(!busy_.empty());
}

void RunStatus::setBusy(bool busy) {
    stage_->setVisible(busy);
    progress_->setVisible(busy);
    cancel_->setVisible(busy);
    cancel_->defaultAction()->setEnabled(busy);
}

} // namespace segscope
