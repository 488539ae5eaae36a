#include "app/ui/file_dialogs.h"

#include "core/io/formats.h"

#include <QFileDialog>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

std::optional<std::filesystem::path> ask(QFileDialog& dialog) {
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    return QFileInfo(dialog.selectedFiles().constFirst()).filesystemFilePath();
}

std::optional<std::filesystem::path> askToOpen(QWidget* parent, const QString& title, const QString& filter) {
    QFileDialog dialog(parent, title);
    dialog.setFileMode(QFileDialog::ExistingFile);
    dialog.setNameFilters({filter, QObject::tr("All files (*)")});
    return ask(dialog);
}

} // namespace

std::optional<std::filesystem::path> askForInput(QWidget* parent) {
    QStringList patterns{u"*.segscope"_s};
    for (const io::PointFormat& format : io::pointFormats()) {
        patterns.append(u'*' + QString::fromUtf8(format.extension));
    }
    return askToOpen(parent, QObject::tr("Open"),
                     QObject::tr("Points and saved runs (%1)").arg(patterns.join(u' ')));
}

std::optional<std::filesystem::path> askForArray(QWidget* parent, const QString& title) {
    return askToOpen(parent, title, QObject::tr("NumPy arrays (*.npy *.npz)"));
}

std::optional<std::filesystem::path> askForShader(QWidget* parent) {
    return askToOpen(parent, QObject::tr("Open a shader"), QObject::tr("Compute shaders (*.comp *.glsl)"));
}

std::optional<std::filesystem::path> askToSave(QWidget* parent, const QString& title,
                                               const QString& suggestion) {
    QFileDialog dialog(parent, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog.selectFile(suggestion);
    return ask(dialog);
}

} // namespace segscope
