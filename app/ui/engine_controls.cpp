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
    connect(kernel_, &QComboBox::currentIndexChanged, this, [this](int index) {
        const auto position = static_cast<std::size_t>(index);
        summary_->setText(position < gpu::kernels().size()
                              ? QString::fromUtf8(gpu::kernels()[position].summary)
                              : tr("Runs again whenever you save it."));
    });
    for (const gpu::Kernel& kernel : gpu::kernels()) {
        kernel_->addItem(QString::fromUtf8(kernel.name));
    }
    kernel_->setMaxVisibleItems(kernel_->count() + 1);
}

void EngineControls::load(const Request& request) {
    engines_->setCurrentIndex(static_cast<int>(request.engines));
    const gpu::Backend* backend = request.device.backend;
    backend_->setCurrentIndex(backend != nullptr ? backend_->findData(QString::fromUtf8(backend->name)) : 0);
    setVisible(request.observed() == nullptr);
    if (const gpu::UserKernel* shader = request.shader()) {
        shader_ = *shader;
        kernel_->removeItem(static_cast<int>(gpu::kernels().size()));
        kernel_->addItem(QString::fromStdString(shader->path.filename().string()));
        kernel_->setCurrentIndex(kernel_->count() - 1);
    } else {
        kernel_->setCurrentText(QString::fromStdString(nameOf(request.subject)));
    }
}

void EngineControls::store(Request& request) const {
    request.engines = static_cast<Engines>(engines_->currentIndex());
    // A device's number means nothing on another backend.
    if (const gpu::Backend* backend = gpu::findBackend(backend_->currentData().toString().toStdString());
        backend != request.device.backend) {
        request.device = {.backend = backend, .index = std::nullopt};
    }
    if (const auto position = static_cast<std::size_t>(kernel_->currentIndex());
        request.observed() == nullptr) {
        request.subject = position < gpu::kernels().size() ? Subject(&gpu::kernels()[position]) : shader_;
    }
}

} // namespace segscope
