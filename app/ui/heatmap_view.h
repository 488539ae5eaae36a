#pragma once

#include "app/figure/figure.h"

#include <QWidget>

namespace segscope {

/// A figure's panes, side by side and equal in size.
class HeatmapView final : public QWidget {
public:
    HeatmapView();

    void setFigure(std::shared_ptr<const Figure> figure);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const Figure> figure_;
};

} // namespace segscope
