#include "app/ui/controls.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolBar>

namespace segscope {
namespace {

void addViewChoice(QToolBar* bar, Document& document, std::string_view option, const QString& label,
                   const QString& name, std::span<const OptionName> entries) {
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    choice->setToolTip(name);
    for (const OptionName& entry : entries) {
        if (entry.name != "plots") { // the window has those below the heatmaps
            choice->addItem(tr(entry.title), QString::fromUtf8(entry.name));
        }
    }
    bar->addWidget(new QLabel(QStringLiteral("  %1 ").arg(label)));
    bar->addWidget(choice);
    const Binding& binding = findOption(option)->binding;
    QObject::connect(&document, &Document::changed, choice, [&document, choice, &binding] {
        choice->setCurrentIndex(std::max(
            choice->findData(QString::fromStdString(binding.write(document.run()).value_or(""))), 0));
    });
    QObject::connect(choice, &QComboBox::activated, bar, [&document, choice, &binding] {
        document.edit(Document::Scope::View, [&](Run& run) {
            binding.read(run, choice->currentData().toString().toStdString(), {});
        });
    });
}

} // namespace

QToolBar* makeViewBar(Document& document) {
    auto* bar = new QToolBar(tr("View options"));
    bar->setObjectName("view");
    bar->setMovable(false);
    addViewChoice(bar, document, "pane", tr("Show"), tr("Panes"), panesNames);
    addViewChoice(bar, document, "difference", tr("Difference"), tr("Kind of difference"), differenceNames);
    addViewChoice(bar, document, "colour-map", tr("Colours"), tr("Colour map"), coloursNames);
    addViewChoice(bar, document, "scale", tr("Scale"), tr("Colour scale"), scaleNames);

    auto* limits = new QLineEdit;
    bar->addWidget(new QLabel(tr("  Limits ")));
    bar->addWidget(limits);
    limits->setAccessibleName(tr("Colour limits"));
    limits->setToolTip(
        tr("The ends of the colour bar, as in 0, 100. Left empty, they follow the bulk of the bins."));
    limits->setPlaceholderText(tr("automatic"));
    limits->setFixedWidth(90);
    const Binding& binding = findOption("limits")->binding;
    QObject::connect(&document, &Document::changed, limits, [limits, &document, &binding] {
        if (!limits->isModified()) {
            limits->setText(QString::fromStdString(binding.write(document.run()).value_or("")));
        }
    });
    QObject::connect(limits, &QLineEdit::editingFinished, bar, [limits, &document, &binding] {
        if (limits->isModified()) {
            limits->setModified(false);
            const std::string text = limits->text().trimmed().toStdString();
            document.edit(Document::Scope::View, [&](Run& run) {
                binding.read(run, text.empty() ? std::nullopt : Flag(text), "Colour limits");
            });
        }
    });
    return bar;
}

} // namespace segscope
