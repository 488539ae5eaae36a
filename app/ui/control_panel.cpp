#include "app/ui/control_panel.h"

#include "app/ui/audit_controls.h"
#include "app/ui/engine_controls.h"
#include "app/ui/file_controls.h"
#include "app/ui/gaussian_controls.h"
#include "app/ui/grid_controls.h"

#include <QVBoxLayout>

namespace segscope {

ControlPanel::ControlPanel(Document& document) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->setSpacing(14);
    for (Controls* section : std::initializer_list<Controls*>{
             new GaussianControls(document), new FileControls(document), new AuditControls(document),
             new GridControls(document), new EngineControls(document)}) {
        layout->addWidget(section);
    }
    layout->addStretch();

    setWidget(column);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 35);
}

} // namespace segscope
