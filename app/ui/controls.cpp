#include "app/ui/controls.h"

#include "app/options/values.h"
#include "core/support/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>

#include <cmath>
#include <format>

namespace segscope {

Controls::Controls(const QString& title) : form_(new QFormLayout(this)) {
    auto* heading = new QLabel(title);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    form_->setContentsMargins({});
    form_->setVerticalSpacing(4);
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

QComboBox* Controls::addChoice(const QString& label, const QString& name,
                               const std::function<void(int)>& onChoice) {
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    choice->setToolTip(name);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(
        choice, &QComboBox::activated, this,
        onChoice ? onChoice : [this](int /*index*/) { Q_EMIT changed(); });
    addRow(label, choice, choice);
    return choice;
}

QWidget* Controls::makeSlider(const std::vector<QLineEdit*>& fields, Track track) {
    constexpr int steps = 200;
    const auto warp = [track](double value) { return track.logarithmic ? std::log(value) : value; };
    const double low = warp(track.limits.lo);
    const double length = warp(track.limits.hi) - low;
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(0, steps);
    slider->setSingleStep(2);
    slider->setAccessibleName(tr("%1, as a slider").arg(fields.front()->accessibleName()));
    slider->setToolTip(fields.front()->accessibleName());
    connect(slider, &QSlider::valueChanged, this, [=, this](int step) {
        const double place = low + length * step / steps;
        const double value = track.logarithmic ? QString::number(std::exp(place), 'g', 3).toDouble()
                                               : std::round(place * 100) / 100;
        const QSignalBlocker itsOwnDoing(slider);
        for (QLineEdit* field : fields) {
            field->setText(track.whole ? QString::fromStdString(grouped(std::llround(value)))
                                       : QString::number(value + 0.0));
        }
        slider->setValue(step);
        Q_EMIT changed();
    });
    connect(fields.front(), &QLineEdit::textChanged, slider, [=](QString text) {
        if (const double place = (warp(text.remove(u',').toDouble()) - low) / length; std::isfinite(place)) {
            const QSignalBlocker notAnEdit(slider);
            slider->setValue(qRound(std::clamp(place, 0.0, 1.0) * steps));
        }
    });
    return slider;
}

QWidget* Controls::addSlider(const std::vector<QLineEdit*>& fields, Track track) {
    QWidget* slider = makeSlider(fields, track);
    form_->addRow(QString(), slider);
    return slider;
}

void Controls::addSliders(const FieldPair& fields, Track track) {
    auto* row = new QHBoxLayout;
    row->setSpacing(20);
    for (QLineEdit* field : fields) {
        row->addWidget(makeSlider({field}, track));
    }
    form_->addRow(QString(), row);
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
