#pragma once

#include "app/figure/figure.h"

#include <QWidget>

namespace segscope {

class PaneView final : public QWidget {
public:
    PaneView();

    /// With none, the view hides.
    void setPane(std::shared_ptr<const Pane> pane);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::shared_ptr<const Pane> pane_;
};

} // namespace segscope
