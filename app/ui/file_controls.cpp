#include "app/ui/file_controls.h"

#include "app/options/values.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include <algorithm>

namespace segscope {

FileControls::FileControls()
    : Controls(tr("File")),
      name_(addNote()),
      columns_{addChoice(tr("&x column"), tr("x column")), addChoice(tr("&y column"), tr("y column")),
               addChoice(tr("&Weight"), tr("Weight column"))},
      reduce_(addChoice(tr("Reduce"), tr("Reduction"))),
      header_(addField(tr("Header"), tr("Header line"))),
      decimal_(addChoice(tr("&Decimal"), tr("Decimal mark"))),
      separator_(addChoice(tr("Separator"), tr("Separator"))),
      quotes_(addChoice(tr("Quotes"), tr("Quotes"))),
      encoding_(addChoice(tr("Encoding"), tr("Encoding"))),
      part_(addField(tr("Part"), tr("An array's key, or the type of bare numbers"))),
      strict_(new QCheckBox(tr("Stop at a bad row"))) {
    form().addRow(QString(), strict_);
    connect(strict_, &QCheckBox::clicked, this, &Controls::changed);
    part_->setPlaceholderText(tr("a key, or float32x2"));
    separator_->addItem(tr("auto"));
    for (const io::SeparatorName& each : io::separatorNames) {
        separator_->addItem(QString::fromUtf8(each.name), int{each.separator});
    }
    quotes_->addItem(tr("auto"));
    for (const io::QuotesName& each : io::quotesNames) {
        quotes_->addItem(QString::fromUtf8(each.name));
    }
    encoding_->addItems({QStringLiteral("utf-8"), QStringLiteral("utf-16"), QStringLiteral("windows-1252")});
    encoding_->setEditable(true);
    encoding_->setInsertPolicy(QComboBox::NoInsert);
    connect(encoding_->lineEdit(), &QLineEdit::returnPressed, this, &Controls::changed);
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
    const io::ArrayName first = spec->names().front();
    name_->setText(QString::fromStdString(first.path.filename().string()) +
                   (spec->more.empty() ? QString() : tr(" and %1 more").arg(spec->more.size())));
    part_->setText(QString::fromStdString(first.key.value_or("")));
    strict_->setChecked(spec->options.strict);
    separator_->setCurrentIndex(std::max(separator_->findData(int{spec->options.separator.value_or(0)}), 0));
    const std::optional<io::Quotes> quotes = spec->options.quotes;
    quotes_->setCurrentIndex(quotes ? 1 + static_cast<int>(*quotes) : 0);
    encoding_->setCurrentIndex(0);
    encoding_->setEditText(QString::fromStdString(spec->options.encoding.value_or("utf-8")));
    // Only what the format has a use for.
    const io::Format* format = io::formatNamed(first.path);
    const bool text = format != nullptr && format->open == io::openText;
    for (QWidget* control :
         std::initializer_list<QWidget*>{header_, decimal_, separator_, quotes_, strict_}) {
        setRowVisible(control, text || format == nullptr);
    }
    setRowVisible(encoding_, format == nullptr || format->isText());
    setRowVisible(part_, first.key || format == nullptr || format->open == io::openNpz ||
                             format->open == io::openJson);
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
    spec->options = {.strict = strict_->isChecked()};
    if (separator_->currentIndex() > 0) {
        spec->options.separator = static_cast<char>(separator_->currentData().toInt());
    }
    if (quotes_->currentIndex() > 0) {
        spec->options.quotes = static_cast<io::Quotes>(quotes_->currentIndex() - 1);
    }
    if (const QString encoding = encoding_->currentText().trimmed();
        !encoding.isEmpty() && encoding != encoding_->itemText(0)) {
        spec->options.encoding = encoding.toStdString();
    }
    if (const std::string part = part_->text().trimmed().toStdString();
        part != spec->names().front().key.value_or("")) {
        const auto withPart = [&](const std::filesystem::path& path) {
            return io::ArrayName(path.string()).path.string() + (part.empty() ? "" : ':' + part);
        };
        spec->path = withPart(spec->path);
        std::ranges::transform(spec->more, spec->more.begin(), withPart);
    }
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
            choices.append(QString::fromStdString(io::choiceFor(columns, position)));
        }
    }
    for (std::size_t axis = 0; axis < columns_.size(); ++axis) {
        const std::optional<std::size_t> position = result.file->chosen[axis];
        // What stands for no column: "none" for y, and nothing for the weight.
        const QString none = axis == 1 ? QString::fromUtf8(io::noColumn) : QString();
        const QString chosen = position ? QString::fromStdString(io::choiceFor(columns, *position)) : none;
        const QStringList entries = axis == 0 ? choices : QStringList{none} + choices;
        const QSignalBlocker notAnEdit(columns_[axis]);
        columns_[axis]->clear();
        columns_[axis]->addItems(entries);
        columns_[axis]->setCurrentIndex(static_cast<int>(entries.indexOf(chosen)));
        columns_[axis]->setEditText(chosen);
    }
}

} // namespace segscope
