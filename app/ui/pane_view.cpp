#include "app/ui/pane_view.h"

#include "app/figure/pane_painter.h"
#include "app/ui/widget_theme.h"

#include <QPainter>

namespace segscope {

PaneView::PaneView() {
    setMinimumSize(220, 300);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PaneView::setPane(std::shared_ptr<const Pane> pane) {
    pane_ = std::move(pane);
    setAccessibleName(pane_ ? pane_->title : QString());
    setAccessibleDescription(pane_ ? pane_->number + u' ' + pane_->caption : QString());
    setVisible(pane_ != nullptr);
    update();
}

void PaneView::paintEvent(QPaintEvent* /*event*/) {
    if (pane_) {
        QPainter painter(this);
        paintPane(painter, rect(), *pane_, themeOf(*this));
    }
}

} // namespace segscope
