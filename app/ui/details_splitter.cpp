#include "app/ui/details_splitter.h"

#include <QSettings>
#include <QTabBar>
#include <QTabWidget>

namespace segscope {

DetailsSplitter::DetailsSplitter(QWidget* heatmaps, QTabWidget* details)
    : QSplitter(Qt::Vertical), details_(details) {
    addWidget(heatmaps);
    addWidget(details);
    setChildrenCollapsible(false);
    details->setMinimumHeight(foldedHeight());
    connect(details, &QTabWidget::tabBarClicked, this, [this](int tab) {
        if (tab >= 0) {
            setOpen(tab != details_->currentIndex() || !open_[onePlot_ ? 1 : 0]);
        }
    });
    connect(this, &QSplitter::splitterMoved, this, [this] {
        const bool open = open_[onePlot_ ? 1 : 0] = details_->height() > foldedHeight() + 20;
        openHeight_ = open ? details_->height() : openHeight_;
    });
}

int DetailsSplitter::foldedHeight() const {
    return details_->tabBar()->sizeHint().height();
}

void DetailsSplitter::setOnePlot(bool onePlot) {
    if (std::exchange(onePlot_, onePlot) != onePlot) {
        share();
    }
}

void DetailsSplitter::open(QWidget* tab) {
    details_->setCurrentWidget(tab);
    setOpen(true);
}

void DetailsSplitter::setOpen(bool open) {
    open_[onePlot_ ? 1 : 0] = open;
    share();
}

void DetailsSplitter::share() {
    const bool open = open_[onePlot_ ? 1 : 0];
    const int below = open ? std::min(openHeight_, height() / 2) : foldedHeight();
    setSizes({height() - handleWidth() - below, below});
}

void DetailsSplitter::resizeEvent(QResizeEvent* event) {
    QSplitter::resizeEvent(event);
    share();
}

void DetailsSplitter::save(QSettings& settings) const {
    settings.setValue("detailsHeight", openHeight_);
    settings.setValue("details", details_->currentIndex());
}

void DetailsSplitter::restore(const QSettings& settings) {
    openHeight_ = std::max(settings.value("detailsHeight", openHeight_).toInt(), 2 * foldedHeight());
    details_->setCurrentIndex(settings.value("details").toInt());
}

} // namespace segscope
