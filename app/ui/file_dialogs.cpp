#include "app/ui/file_dialogs.h"

#include "app/output/output.h"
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
    QStringList patterns;
    for (const io::PointFormat& format : io::pointFormats()) {
        patterns.append(u'*' + QString::fromUtf8(format.extension));
    }
    return askToOpen(parent, QObject::tr("Open points"), QObject::tr("Points (%1)").arg(patterns.join(u' ')));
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

std::optional<std::filesystem::path> askForOutput(QWidget* parent, const std::filesystem::path& stem) {
    QStringList filters;
    for (const OutputFormat& format : outputFormats()) {
        filters.append(
            u"%1 (*%2)"_s.arg(QString::fromUtf8(format.title), QString::fromUtf8(format.extension)));
    }
    QFileDialog dialog(parent, QObject::tr("Export"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto useFilter = [&](const QString& filter) {
        const auto index = static_cast<std::size_t>(std::max<qsizetype>(filters.indexOf(filter), 0));
        dialog.setDefaultSuffix(QString::fromUtf8(outputFormats()[index].extension));
    };
    useFilter(filters.constFirst());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useFilter);
    dialog.selectFile(QString::fromStdString(stem.string()) + u'.' + dialog.defaultSuffix());
    return ask(dialog);
}

} // namespace segscope
