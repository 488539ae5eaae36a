#include "app/ui/controls.h"

#include <QComboBox>
#include <QLabel>
#include <QStandardItemModel>

namespace segscope {
namespace {

QStringList entriesOf(const auto& table, auto member, QStringList entries = {}) {
    for (const auto& entry : table) {
        entries.append(QString::fromUtf8(entry.*member));
    }
    return entries;
}

/// The user's shader is listed after the built-in kernels.
std::size_t kernelIndex(const Request& request) {
    const auto* kernel = std::get_if<const gpu::Kernel*>(&request.subject);
    return kernel != nullptr ? static_cast<std::size_t>(*kernel - gpu::kernels().data())
                             : gpu::kernels().size();
}

} // namespace

void addEngineControls(Controls& form, const Document& document) {
    form.addChoice(
        Controls::labelOf("engine"), tr("Engines"),
        [] { return entriesOf(enginesNames, &EnginesName::title); },
        [&document] { return static_cast<int>(document.request().engines); },
        [](Run& run, int index) { run.request.engines = static_cast<Engines>(index); });

    const QComboBox* backends = form.addChoice(
        tr("Ba&ckend"), tr("Backend"),
        [] { return entriesOf(gpu::backends(), &gpu::Backend::title, {tr("Automatic")}); },
        [&document] {
            const gpu::Backend* backend = document.request().device.backend;
            return backend != nullptr ? 1 + static_cast<int>(backend - gpu::backends().data()) : 0;
        },
        [](Run& run, int index) {
            // A device's number means nothing on another backend.
            if (const gpu::Backend* backend =
                    index == 0 ? nullptr : &gpu::backends()[static_cast<std::size_t>(index) - 1];
                backend != run.request.device.backend) {
                run.request.device = {.backend = backend, .index = std::nullopt};
            }
        });

    QComboBox* kernels = form.addChoice(
        tr("&Kernel"), tr("Kernel"),
        [&document] {
            const auto& shader = document.shader();
            return entriesOf(gpu::kernels(), &gpu::Kernel::name) +
                   (shader ? QStringList{QString::fromStdString(shader->path.filename().string())}
                           : QStringList());
        },
        [&document] { return static_cast<int>(kernelIndex(document.request())); },
        [&document](Run& run, int index) {
            const auto position = static_cast<std::size_t>(index);
            run.request.subject = position < gpu::kernels().size()
                                      ? SubjectSpec(&gpu::kernels()[position])
                                      : document.shader().value_or(gpu::UserKernel{});
        });
    kernels->setMaxVisibleItems(static_cast<int>(gpu::kernels().size()) + 1);

    form.onChange([&form, &document, backends, summary = form.addNote()] {
        form.setVisible(document.request().observed() == nullptr && document.source<PartsSpec>() == nullptr);
        for (int row = 1; const gpu::Backend& backend : gpu::backends()) {
            qobject_cast<QStandardItemModel*>(backends->model())->item(row++)->setEnabled(backend.built);
        }
        const std::size_t kernel = kernelIndex(document.request());
        form.setRowVisible(summary, kernel != 0 || document.source<FileSpec>() == nullptr);
        summary->setText(kernel < gpu::kernels().size() ? QString::fromUtf8(gpu::kernels()[kernel].summary)
                                                        : tr("Runs again whenever you save it."));
    });
}

} // namespace segscope
