#include "app/ui/controls.h"

#include "core/support/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>

#include <QToolButton>
#include <cmath>

namespace segscope {

Controls::Controls(Document& document, const QString& title, Document::Scope scope)
    : document_(document),
      scope_(scope),
      heading_(new QLabel(title)),
      body_(new QWidget),
      form_(new QFormLayout(body_)) {
    QFont bold = heading_->font();
    bold.setBold(true);
    heading_->setFont(bold);
    heading_->setTextFormat(Qt::PlainText);
    heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    form_->setContentsMargins({});
    form_->setVerticalSpacing(3);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(heading_);
    layout->addWidget(body_);
}

void Controls::setTitle(const QString& title) {
    heading_->setText(title);
}

void Controls::fold(const std::function<bool()>& inUse) {
    auto* title = new QToolButton;
    title->setText(heading_->text());
    title->setFont(heading_->font());
    title->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    title->setIconSize({9, 9});
    title->setAutoRaise(true);
    title->setFixedHeight(fontMetrics().height() + 4);
    heading_->hide();
    qobject_cast<QVBoxLayout*>(layout())->insertWidget(0, title);
    const auto setOpen = [this, title](bool open) {
        body_->setVisible(open);
        title->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
    };
    setOpen(false);
    connect(title, &QToolButton::clicked, this, [this, setOpen] {
        setOpen(body_->isHidden());
        const QList<QWidget*> parts = body_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
        const auto first = std::ranges::find_if(parts, [](const QWidget* part) {
            return part->isVisible() && part->focusPolicy() != Qt::NoFocus;
        });
        if (first != parts.end()) {
            (*first)->setFocus();
        }
    });
    onChange([setOpen, inUse, before = false]() mutable {
        if (!std::exchange(before, inUse()) && before) {
            setOpen(true);
        }
    });
}

void Controls::onChange(const std::function<void()>& show) {
    connect(&document_, &Document::changed, this, show);
}

Controls::Field Controls::fieldFor(std::string_view option, const QString& name) const {
    const Binding& binding = findOption(option)->binding;
    return {.name = name,
            .get = [this, &binding] { return binding.write(document_.run()).value_or(""); },
            .set =
                [&binding](Run& run, const std::string& text, const std::string& field) {
                    binding.read(run, text.empty() ? std::nullopt : Flag(text), field);
                }};
}

QString Controls::labelOf(std::string_view option) {
    return QString::fromUtf8(findOption(option)->label);
}

void Controls::bind(QLineEdit* line, const Field& field) {
    fields_.emplace(line, field);
    onChange([line, get = field.get] {
        if (const QString text = QString::fromStdString(get());
            text != line->text() && !(line->hasFocus() && line->isModified())) {
            line->setText(text);
            line->setCursorPosition(0);
        }
    });
    connect(line, &QLineEdit::editingFinished, this, [this, line] {
        if (line->isModified()) {
            commit({line});
        }
    });
}

void Controls::commit(const std::vector<QLineEdit*>& lines, const void* gesture) {
    edit(
        [&](Run& run) {
            for (QLineEdit* line : lines) {
                line->setModified(false);
                const Field& field = fields_.at(line);
                field.set(run, line->text().toStdString(), field.name.toStdString());
            }
        },
        gesture);
}

QLineEdit* Controls::makeField(const Field& field) {
    auto* line = new QLineEdit;
    line->setAccessibleName(field.name);
    line->setToolTip(field.name);
    bind(line, field);
    return line;
}

void Controls::addRow(const QString& label, QWidget* row, QWidget* buddy) {
    auto* text = new QLabel(label);
    text->setBuddy(buddy);
    // One width for every form, so that their fields line up.
    text->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Separator")) + 4);
    form_->addRow(text, row);
}

QWidget* Controls::addOption(std::string_view option, const QString& name, const QString& placeholder) {
    const Option& declared = *findOption(option);
    const Field field = fieldFor(option, name);
    if (declared.isSwitch()) {
        auto* box = new QCheckBox(labelOf(option));
        form_->addRow(QString(), box);
        onChange(
            [this, box, &declared] { box->setChecked(declared.binding.write(document_.run()).has_value()); });
        connect(box, &QCheckBox::clicked, this,
                [this, field](bool on) { edit([&](Run& run) { field.set(run, on ? "on" : "", {}); }); });
        return box;
    }
    if (declared.binding.choices.empty()) {
        QLineEdit* line = addField(labelOf(option), field);
        line->setPlaceholderText(placeholder);
        return line;
    }
    QStringList entries{tr("auto")};
    for (const std::string_view choice : declared.binding.choices) {
        entries.append(QString::fromUtf8(choice));
    }
    return addChoice(
        labelOf(option), name, [entries] { return entries; },
        [entries, field] {
            return std::max(static_cast<int>(entries.indexOf(QString::fromStdString(field.get()))), 0);
        },
        [entries, field](Run& run, int index) {
            field.set(run, index == 0 ? "" : entries[index].toStdString(), {});
        });
}

QLineEdit* Controls::addField(const QString& label, const Field& field) {
    QLineEdit* line = makeField(field);
    addRow(label, line, line);
    return line;
}

Controls::FieldPair Controls::addFields(const QString& label, const std::array<Field, 2>& pair,
                                        const QString& between) {
    const FieldPair fields{makeField(pair[0]), makeField(pair[1])};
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
    // Dates and long numbers go one above the other, where they are not cut short.
    onChange([=, this] {
        const int room = (row->width() - joint->width()) / 2 - 12;
        const bool fits = std::ranges::all_of(fields, [&](const QLineEdit* field) {
            return fontMetrics().horizontalAdvance(field->text()) <= std::max(room, 70);
        });
        layout->setDirection(fits ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
        joint->setMaximumHeight(fits ? QWIDGETSIZE_MAX : 0);
    });
    addRow(label, row, fields[0]);
    return fields;
}

QComboBox* Controls::makeList(const QString& label, const QString& name,
                              const std::function<QStringList()>& entries) {
    auto* list = new QComboBox;
    list->setAccessibleName(name);
    list->setToolTip(name);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    onChange([list, entries] {
        if (const QStringList wanted = entries(); wanted != list->property("entries").toStringList()) {
            list->setProperty("entries", wanted);
            list->clear();
            list->addItems(wanted);
        }
    });
    addRow(label, list, list);
    return list;
}

QComboBox* Controls::addChoice(const QString& label, const QString& name,
                               const std::function<QStringList()>& entries, const std::function<int()>& get,
                               const std::function<void(Run&, int)>& set) {
    QComboBox* list = makeList(label, name, entries);
    onChange([list, get] { list->setCurrentIndex(get()); });
    connect(list, &QComboBox::activated, this,
            [this, set](int index) { edit([&](Run& run) { set(run, index); }); });
    return list;
}

QComboBox* Controls::addTitledOption(std::string_view option, const QString& name,
                                     std::span<const OptionName> titles) {
    const Field field = fieldFor(option, name);
    QStringList entries;
    std::ranges::transform(titles, std::back_inserter(entries),
                           [](const OptionName& entry) { return tr(entry.title); });
    return addChoice(
        labelOf(option), name, [entries] { return entries; },
        [titles, field] {
            return static_cast<int>(
                (std::ranges::find(titles, field.get(), &OptionName::name) - titles.begin()) %
                std::ssize(titles));
        },
        [titles, field](Run& run, int index) {
            field.set(run, std::string(titles[static_cast<std::size_t>(index)].name), {});
        });
}

QComboBox* Controls::addSuggestions(const QString& label, const Field& field,
                                    const std::function<QStringList()>& entries) {
    QComboBox* list = makeList(label, field.name, entries);
    list->setEditable(true);
    list->setInsertPolicy(QComboBox::NoInsert);
    // So that the arrow keys go on from the entry that is shown.
    onChange([list, get = field.get] {
        if (!list->lineEdit()->isModified()) {
            list->setCurrentIndex(list->findText(QString::fromStdString(get())));
        }
    });
    bind(list->lineEdit(), field);
    connect(list, &QComboBox::activated, this, [this, list] { commit({list->lineEdit()}); });
    return list;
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
        commit(fields, slider);
        slider->setValue(step);
    });
    connect(slider, &QSlider::sliderPressed, this, [this] { document_.setHeld(true); });
    connect(slider, &QSlider::sliderReleased, this, [this] { document_.setHeld(false); });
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
    form_->setRowVisible(control->parentWidget() == body_ ? control : control->parentWidget(), visible);
}

} // namespace segscope
