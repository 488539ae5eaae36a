#include "app/ui/controls.h"

#include <QScrollArea>
#include <QVBoxLayout>

namespace segscope {

QWidget* makeControlPanel(Document& document) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->setSpacing(14);
    for (const auto& [title, addControls] : {std::pair{"Gaussian samples", &addGaussianControls},
                                             {"File", addFileControls},
                                             {"Arrays", addAuditControls},
                                             {"Grid", addGridControls},
                                             {"Engines", addEngineControls}}) {
        auto* section = new Controls(document, tr(title));
        addControls(*section, document);
        layout->addWidget(section);
    }
    layout->addStretch();

    auto* panel = new QScrollArea;
    panel->setWidget(column);
    panel->setWidgetResizable(true);
    panel->setFrameShape(QFrame::NoFrame);
    panel->setFocusPolicy(Qt::NoFocus);
    panel->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    panel->setFixedWidth(panel->fontMetrics().horizontalAdvance(u'0') * 35);
    return panel;
}

} // namespace segscope
