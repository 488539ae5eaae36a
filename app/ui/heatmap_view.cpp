#include "app/ui/heatmap_view.h"

#include "app/figure/pane_painter.h"
#include "app/ui/widget_theme.h"

#include <QPainter>

namespace segscope {

HeatmapView::HeatmapView() {
    setAccessibleName(tr("Heatmaps"));
    setMinimumSize(660, 240);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void HeatmapView::setFigure(std::shared_ptr<const Figure> figure) {
    figure_ = std::move(figure);
    QStringList headings;
    for (const Pane& pane : figure_->panes) {
        headings.append(tr("%1: %2 %3").arg(pane.title, pane.number, pane.caption));
    }
    setAccessibleDescription(headings.join(u'\n'));
    update();
}

void HeatmapView::paintEvent(QPaintEvent* /*event*/) {
    if (!figure_) {
        return;
    }
    QPainter painter(this);
    QRect area(0, 0, width() / static_cast<int>(figure_->panes.size()), height());
    for (const Pane& pane : figure_->panes) {
        paintPane(painter, area, pane, themeOf(*this));
        area.translate(area.width(), 0);
    }
}

} // namespace segscope
