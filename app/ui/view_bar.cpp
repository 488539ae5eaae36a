#include "app/ui/view_bar.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace segscope {

ViewBar::ViewBar(Document& document) : document_(document) {
    setObjectName("view");
    setWindowTitle(tr("View options"));
    setMovable(false);
    addChoice("pane", tr("Show"), tr("Panes"),
              std::span(panesNames).first(static_cast<std::size_t>(Panes::Plots)));
    addChoice("difference", tr("Difference"), tr("Kind of difference"), differenceNames);
    addChoice("colour-map", tr("Colours"), tr("Colour map"), coloursNames);
    addChoice("scale", tr("Scale"), tr("Colour scale"), scaleNames);

    auto* limits = new QLineEdit;
    addWidget(new QLabel(tr("  Limits ")));
    addWidget(limits);
    limits->setAccessibleName(tr("Colour limits"));
    limits->setToolTip(
        tr("The ends of the colour bar, as in 0, 100. Left empty, they follow the bulk of the bins."));
    limits->setPlaceholderText(tr("automatic"));
    limits->setFixedWidth(90);
    const Binding& binding = findOption("limits")->binding;
    connect(&document, &Document::changed, limits, [limits, &document, &binding] {
        if (!limits->isModified()) {
            limits->setText(QString::fromStdString(binding.write(document.run()).value_or("")));
        }
    });
    connect(limits, &QLineEdit::editingFinished, this, [limits, &document, &binding] {
        if (limits->isModified()) {
            limits->setModified(false);
            const std::string text = limits->text().trimmed().toStdString();
            document.edit(Document::Part::View, [&](Run& run) {
                binding.read(run, text.empty() ? std::nullopt : Flag(text), "Colour limits");
            });
        }
    });
}

void ViewBar::addChoice(std::string_view option, const QString& label, const QString& name,
                        std::span<const OptionName> entries) {
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    choice->setToolTip(name);
    for (const OptionName& entry : entries) {
        choice->addItem(tr(entry.title), QString::fromUtf8(entry.name));
    }
    addWidget(new QLabel(QStringLiteral("  %1 ").arg(label)));
    addWidget(choice);
    const Binding& binding = findOption(option)->binding;
    connect(&document_, &Document::changed, choice, [this, choice, &binding] {
        choice->setCurrentIndex(std::max(
            choice->findData(QString::fromStdString(binding.write(document_.run()).value_or(""))), 0));
    });
    connect(choice, &QComboBox::activated, this, [this, choice, &binding] {
        document_.edit(Document::Part::View, [&](Run& run) {
            binding.read(run, choice->currentData().toString().toStdString(), {});
        });
    });
}

} // namespace segscope
