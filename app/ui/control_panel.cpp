#include "app/ui/control_panel.h"

#include "app/ui/audit_controls.h"
#include "app/ui/engine_controls.h"
#include "app/ui/file_controls.h"
#include "app/ui/gaussian_controls.h"
#include "app/ui/grid_controls.h"

#include <QVBoxLayout>

namespace segscope {

ControlPanel::ControlPanel()
    : engines_(new EngineControls),
      sections_{new GaussianControls, new FileControls, new AuditControls, new GridControls, engines_} {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->setSpacing(14);
    for (Controls* section : sections_) {
        layout->addWidget(section);
        connect(section, &Controls::changed, this, &ControlPanel::changed);
    }
    layout->addStretch();

    setWidget(column);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 35);
}

void ControlPanel::load(const Request& request) {
    loaded_ = request;
    for (Controls* section : sections_) {
        section->load(request);
    }
}

void ControlPanel::learn(const Result& result) {
    for (Controls* section : sections_) {
        section->learn(result);
    }
}

Request ControlPanel::request() const {
    Request request = loaded_;
    for (const Controls* section : sections_) {
        section->store(request);
    }
    return request;
}

Request ControlPanel::withCurrentDevice(Request request) const {
    Request current = loaded_;
    engines_->store(current);
    request.device = current.device;
    return request;
}

} // namespace segscope
