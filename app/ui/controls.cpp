#include "app/ui/controls.h"

#include "app/analysis/values.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include <format>

namespace segscope {

Controls::Controls(const QString& title) : form_(new QFormLayout(this)) {
    auto* heading = new QLabel(title);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    form_->setContentsMargins({});
    form_->addRow(heading);
}

QLineEdit* Controls::makeField(const QString& name) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setToolTip(name);
    connect(field, &QLineEdit::editingFinished, this, [this, field] {
        if (field->isModified()) {
            field->setModified(false);
            Q_EMIT changed();
        }
    });
    return field;
}

void Controls::addRow(const QString& label, QWidget* row, QWidget* buddy) {
    auto* text = new QLabel(label);
    text->setBuddy(buddy);
    // One width for every form, so that their fields line up.
    text->setMinimumWidth(fontMetrics().horizontalAdvance(tr("y column")) + 4);
    form_->addRow(text, row);
}

QLineEdit* Controls::addField(const QString& label, const QString& name) {
    QLineEdit* field = makeField(name);
    addRow(label, field, field);
    return field;
}

Controls::FieldPair Controls::addFields(const QString& label, const std::array<QString, 2>& names,
                                        const QString& between) {
    const FieldPair fields{makeField(names[0]), makeField(names[1])};
    auto* joint = new QLabel(between);
    joint->setAlignment(Qt::AlignCenter);
    joint->setFixedWidth(fontMetrics().horizontalAdvance(tr("to")) + 2);
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(fields[0]);
    layout->addWidget(joint);
    layout->addWidget(fields[1]);
    addRow(label, row, fields[0]);
    return fields;
}

QComboBox* Controls::addChoice(const QString& label, const QString& name) {
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(choice, &QComboBox::activated, this, &Controls::changed);
    addRow(label, choice, choice);
    return choice;
}

QLabel* Controls::addNote() {
    auto* note = new QLabel;
    note->setTextFormat(Qt::PlainText);
    note->setWordWrap(true);
    form_->addRow(note);
    return note;
}

void Controls::setRowVisible(QWidget* control, bool visible) {
    form_->setRowVisible(control->parentWidget() == this ? control : control->parentWidget(), visible);
}

void Controls::setValue(QLineEdit* field, double value) {
    field->setText(QString::fromStdString(std::format("{}", value)));
    field->setCursorPosition(0);
}

double Controls::numberIn(const QLineEdit* field) {
    return parseNumber(field->text().toStdString(), field->accessibleName().toStdString());
}

std::uint64_t Controls::countIn(const QLineEdit* field) {
    return parseCount(field->text().toStdString(), field->accessibleName().toStdString());
}

} // namespace segscope
