#include "app/ui/file_dialogs.h"

#include "core/io/formats.h"

#include <QFileDialog>

namespace segscope {
namespace {

using namespace Qt::StringLiterals;

QString dataPatterns() {
    QStringList patterns;
    for (const io::Format& format : io::formats()) {
        patterns.append(u'*' + QString::fromUtf8(format.extension));
    }
    patterns.removeDuplicates();
    return patterns.join(u' ') + u" *.gz *.zst *.bin *.dat"_s;
}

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

std::vector<std::filesystem::path> askForInputs(QWidget* parent) {
    QFileDialog dialog(parent, QObject::tr("Open"));
    dialog.setFileMode(QFileDialog::ExistingFiles);
    dialog.setNameFilters({QObject::tr("Points and saved runs (*.segscope *.segpart %1)").arg(dataPatterns()),
                           QObject::tr("All files (*)")});
    std::vector<std::filesystem::path> paths;
    for (const QString& name : dialog.exec() == QDialog::Accepted ? dialog.selectedFiles() : QStringList()) {
        paths.push_back(QFileInfo(name).filesystemFilePath());
    }
    return paths;
}

std::optional<std::filesystem::path> askForArray(QWidget* parent, const QString& title) {
    return askToOpen(parent, title, QObject::tr("Arrays (%1)").arg(dataPatterns()));
}

std::optional<std::filesystem::path> askForShader(QWidget* parent) {
    return askToOpen(parent, QObject::tr("Open a shader"),
                     QObject::tr("Compute shaders (*.comp *.glsl *.spv)"));
}

std::optional<std::filesystem::path> askToSave(QWidget* parent, const QString& title,
                                               const QString& suggestion, const QStringList& filters) {
    QFileDialog dialog(parent, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
    if (!filters.isEmpty()) {
        dialog.setNameFilters(filters);
        QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
            dialog.setDefaultSuffix(filter.section(u'.', -1).chopped(1));
        });
    }
    dialog.selectFile(suggestion);
    return ask(dialog);
}

} // namespace segscope
