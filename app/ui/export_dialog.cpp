#include "app/options/flags.h"
#include "app/output/output.h"
#include "app/ui/file_dialogs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace segscope {

namespace {

using namespace Qt::StringLiterals;

QComboBox* choiceOf(std::span<const OptionName> options, int chosen, const QString& name) {
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    for (const OptionName& option : options) {
        choice->addItem(QObject::tr(option.title), QString::fromUtf8(option.name));
    }
    choice->setCurrentIndex(chosen);
    return choice;
}

QLineEdit* fieldOf(const std::string& text, const QString& name) {
    auto* field = new QLineEdit(QString::fromStdString(text));
    field->setAccessibleName(name);
    field->setPlaceholderText(name);
    return field;
}

} // namespace

std::optional<std::filesystem::path> askToExport(QWidget* parent, const QString& stem, View& view) {
    QStringList filters;
    for (const OutputFormat& format : outputFormats()) {
        filters.append(
            u"%1 (*%2)"_s.arg(QString::fromUtf8(format.title), QString::fromUtf8(format.extension)));
    }
    // Qt's own dialog, since no other has room for the figure's options.
    QFileDialog dialog(parent, QObject::tr("Export"));
    dialog.setOption(QFileDialog::DontUseNativeDialog);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);

    Flags flags = flagsOf({.request = {}, .view = view});
    QComboBox* pane = choiceOf(panesNames, static_cast<int>(view.panes), QObject::tr("Pane"));
    QComboBox* shade = choiceOf(shadeNames, static_cast<int>(view.shade), QObject::tr("Theme"));
    QLineEdit* title = fieldOf(flags["title"], QObject::tr("Title"));
    QLineEdit* size = fieldOf(flags["size"], QObject::tr("Size, as 1600x900"));
    auto* bare = new QCheckBox(QObject::tr("A pixel a bin"));
    bare->setChecked(view.bare);
    auto* options = new QWidget;
    auto* row = new QHBoxLayout(options);
    row->setContentsMargins({});
    for (QWidget* option : std::initializer_list<QWidget*>{pane, shade, title, size, bare}) {
        row->addWidget(option);
    }
    auto* grid = qobject_cast<QGridLayout*>(dialog.layout());
    grid->addWidget(new QLabel(QObject::tr("Figure:")), grid->rowCount(), 0);
    grid->addWidget(options, grid->rowCount() - 1, 1, 1, 2);
    dialog.resize(820, 480);

    const auto useFilter = [&](const QString& filter) {
        const OutputFormat& format =
            outputFormats()[static_cast<std::size_t>(std::max<qsizetype>(filters.indexOf(filter), 0))];
        dialog.setDefaultSuffix(QString::fromUtf8(format.extension));
        options->setEnabled(format.picture);
    };
    useFilter(filters.constFirst());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useFilter);
    dialog.selectFile(stem + u'.' + dialog.defaultSuffix());
    if (dialog.exec() != QDialog::Accepted) {
        return std::nullopt;
    }
    flags["pane"] = pane->currentData().toString().toStdString();
    flags["theme"] = shade->currentData().toString().toStdString();
    flags["title"] = title->text().toStdString();
    flags["size"] = bare->isChecked() ? "" : size->text().toStdString();
    std::erase_if(flags, [&](const auto& flag) {
        return flag.second.empty() || (bare->isChecked() && flag.first == "view");
    });
    if (bare->isChecked()) {
        flags["bare"] = "";
    }
    view = runFrom(flags).view;
    return QFileInfo(dialog.selectedFiles().constFirst()).filesystemFilePath();
}

} // namespace segscope
