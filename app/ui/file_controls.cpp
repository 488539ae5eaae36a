#include "app/ui/file_controls.h"

#include "app/analysis/values.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include <algorithm>

namespace segscope {
namespace {

/// What chooses this column and no other: its name, or failing that its position.
QString choiceFor(const std::vector<io::ColumnInfo>& columns, std::size_t position) {
    const std::string& name = columns[position].name;
    return !name.empty() && std::ranges::count(columns, name, &io::ColumnInfo::name) == 1
               ? QString::fromStdString(name)
               : QString::number(position);
}

} // namespace

FileControls::FileControls()
    : Controls(tr("File")),
      name_(addNote()),
      columns_{addChoice(tr("&x column"), tr("x column")), addChoice(tr("&y column"), tr("y column")),
               addChoice(tr("&Weight"), tr("Weight column"))},
      reduce_(addChoice(tr("Reduce"), tr("Reduction"))),
      header_(addField(tr("Header"), tr("Header line"))),
      decimal_(addChoice(tr("&Decimal"), tr("Decimal mark"))) {
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QComboBox* column : columns_) {
        // A file that fails on its default columns has given no list to pick from.
        column->setEditable(true);
        column->setInsertPolicy(QComboBox::NoInsert);
        column->lineEdit()->setPlaceholderText(tr("name or position"));
        connect(column->lineEdit(), &QLineEdit::returnPressed, this, &Controls::changed);
    }
    columns_[io::weightColumn]->lineEdit()->setPlaceholderText(tr("none"));
    for (const ReduceName& each : reduceNames) {
        reduce_->addItem(QString::fromUtf8(each.name));
    }
    // As on the command line, a weight is summed unless the user says otherwise.
    connect(columns_[io::weightColumn], &QComboBox::editTextChanged, this, [this](const QString& weight) {
        if (reduce_->isEnabled() == weight.isEmpty()) {
            reduce_->setEnabled(!weight.isEmpty());
            reduce_->setCurrentIndex(static_cast<int>(weight.isEmpty() ? Reduce::Count : Reduce::Sum));
        }
    });
    reduce_->setEnabled(false);
    header_->setPlaceholderText(tr("auto, a line, or none"));
    decimal_->addItem(tr("auto"));
    for (const io::DecimalMarkName& each : io::decimalMarkNames) {
        decimal_->addItem(QString::fromUtf8(each.name), static_cast<int>(each.mark));
    }
}

void FileControls::load(const Request& request) {
    const auto* spec = std::get_if<FileSpec>(&request.source);
    setVisible(spec != nullptr);
    if (spec == nullptr) {
        return;
    }
    name_->setText(QString::fromStdString(spec->path.filename().string()));
    for (std::size_t axis = 0; axis < columns_.size(); ++axis) {
        columns_[axis]->clear();
        columns_[axis]->setEditText(QString::fromStdString(spec->options.columns[axis].value_or("")));
    }
    if (request.reduce && reduce_->isEnabled()) {
        reduce_->setCurrentIndex(static_cast<int>(*request.reduce));
    }
    header_->clear();
    if (const auto line = spec->options.headerLine) {
        header_->setText(line == io::noHeader ? QStringLiteral("none") : QString::number(*line));
    }
    const auto mark = spec->options.decimalMark;
    decimal_->setCurrentIndex(mark ? decimal_->findData(static_cast<int>(*mark)) : 0);
}

void FileControls::store(Request& request) const {
    auto* spec = std::get_if<FileSpec>(&request.source);
    if (spec == nullptr) {
        return;
    }
    spec->options = {};
    request.reduce = static_cast<Reduce>(reduce_->currentIndex());
    for (std::size_t axis = 0; axis < columns_.size(); ++axis) {
        if (const QString column = columns_[axis]->currentText(); !column.isEmpty()) {
            spec->options.columns[axis] = column.toStdString();
        }
    }
    if (!header_->text().isEmpty()) {
        spec->options.headerLine =
            parseHeaderLine(header_->text().toStdString(), header_->accessibleName().toStdString());
    }
    if (decimal_->currentIndex() > 0) {
        spec->options.decimalMark = static_cast<io::DecimalMark>(decimal_->currentData().toInt());
    }
}

void FileControls::learn(const Result& result) {
    if (!result.file) {
        return;
    }
    constexpr qsizetype longestList = 1000;
    const auto& columns = result.file->columns;
    QStringList choices;
    for (std::size_t position = 0; position < columns.size() && choices.size() < longestList; ++position) {
        if (columns[position].kind != io::ColumnKind::Other) {
            choices.append(choiceFor(columns, position));
        }
    }
    for (std::size_t axis = 0; axis < columns_.size(); ++axis) {
        const QString chosen =
            axis < result.file->chosen.size() ? choiceFor(columns, result.file->chosen[axis]) : QString();
        if (axis == io::weightColumn) {
            choices.prepend(QString());
        }
        const QSignalBlocker notAnEdit(columns_[axis]);
        columns_[axis]->clear();
        columns_[axis]->addItems(choices);
        columns_[axis]->setCurrentIndex(static_cast<int>(choices.indexOf(chosen)));
        columns_[axis]->setEditText(chosen);
    }
}

} // namespace segscope
