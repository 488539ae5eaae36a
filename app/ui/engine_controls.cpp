#include "app/ui/engine_controls.h"

#include <QComboBox>
#include <QLabel>
#include <QStandardItemModel>

namespace segscope {

EngineControls::EngineControls()
    : Controls(tr("Engines")),
      engines_(addChoice(tr("Ru&n on"), tr("Engines"))),
      backend_(addChoice(tr("Ba&ckend"), tr("Backend"))),
      kernel_(addChoice(tr("&Kernel"), tr("Kernel"))),
      summary_(addNote()) {
    for (const EnginesName& each : enginesNames) {
        engines_->addItem(QString::fromUtf8(each.title));
    }
    backend_->addItem(tr("Automatic"), QStringLiteral("auto"));
    for (const gpu::Backend& backend : gpu::backends()) {
        backend_->addItem(QString::fromUtf8(backend.title), QString::fromUtf8(backend.name));
        qobject_cast<QStandardItemModel*>(backend_->model())
            ->item(backend_->count() - 1)
            ->setEnabled(backend.built);
    }
    connect(kernel_, &QComboBox::currentTextChanged, this, [this](const QString& name) {
        summary_->setText(QString::fromUtf8(gpu::findKernel(name.toStdString()).summary));
    });
    for (const gpu::Kernel& kernel : gpu::kernels()) {
        kernel_->addItem(QString::fromUtf8(kernel.name));
    }
}

void EngineControls::load(const Request& request) {
    engines_->setCurrentIndex(static_cast<int>(request.engines));
    const gpu::Backend* backend = request.device.backend;
    backend_->setCurrentIndex(backend != nullptr ? backend_->findData(QString::fromUtf8(backend->name)) : 0);
    kernel_->setCurrentText(QString::fromUtf8(request.kernel->name));
}

void EngineControls::store(Request& request) const {
    request.engines = static_cast<Engines>(engines_->currentIndex());
    // A device's number means nothing on another backend.
    if (const gpu::Backend* backend = gpu::findBackend(backend_->currentData().toString().toStdString());
        backend != request.device.backend) {
        request.device = {.backend = backend, .index = std::nullopt};
    }
    request.kernel = &gpu::findKernel(kernel_->currentText().toStdString());
}

} // namespace segscope
