#include "app/ui/view_bar.h"

#include "app/options/values.h"
#include "core/support/error.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include <format>

namespace segscope {

ViewBar::ViewBar()
    : panes_(addChoice(tr("Show"), tr("Panes"),
                       std::span(panesNames).first(static_cast<std::size_t>(Panes::Plots)))),
      difference_(addChoice(tr("Difference"), tr("Kind of difference"), differenceNames)),
      colours_(addChoice(tr("Colours"), tr("Colour map"), coloursNames)),
      scale_(addChoice(tr("Scale"), tr("Colour scale"), scaleNames)),
      limitsField_(new QLineEdit) {
    setObjectName("view");
    setWindowTitle(tr("View options"));
    setMovable(false);
    addWidget(new QLabel(tr("  Limits ")));
    addWidget(limitsField_);
    limitsField_->setAccessibleName(tr("Colour limits"));
    limitsField_->setToolTip(
        tr("The ends of the colour bar, as in 0, 100. Left empty, they follow the bulk of the bins."));
    limitsField_->setPlaceholderText(tr("automatic"));
    limitsField_->setFixedWidth(90);
    connect(limitsField_, &QLineEdit::editingFinished, this, [this] {
        try {
            const std::string text = limitsField_->text().trimmed().toStdString();
            limits_ = text.empty() ? std::nullopt : std::optional(parseLimits(text, "Colour limits"));
            Q_EMIT changed();
        } catch (const InputError& error) {
            Q_EMIT refused(QString::fromUtf8(error.what()));
        }
    });
}

QComboBox* ViewBar::addChoice(const QString& label, const QString& name,
                              std::span<const OptionName> options) {
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    choice->setToolTip(name);
    for (const OptionName& option : options) {
        choice->addItem(tr(option.title));
    }
    addWidget(new QLabel(QStringLiteral("  %1 ").arg(label)));
    addWidget(choice);
    connect(choice, &QComboBox::activated, this, &ViewBar::changed);
    return choice;
}

void ViewBar::load(const View& view) {
    setPanes(view.panes);
    difference_->setCurrentIndex(static_cast<int>(view.colouring.difference));
    colours_->setCurrentIndex(static_cast<int>(view.colouring.colours));
    scale_->setCurrentIndex(static_cast<int>(view.colouring.scale));
    limits_ = view.colouring.limits;
    limitsField_->setText(limits_ ? QString::fromStdString(std::format("{}, {}", limits_->lo, limits_->hi))
                                  : QString());
}

void ViewBar::setPanes(Panes panes) {
    panes_->setCurrentIndex(panes == Panes::Plots ? 0 : static_cast<int>(panes));
}

Panes ViewBar::panes() const {
    return static_cast<Panes>(panes_->currentIndex());
}

Colouring ViewBar::colouring() const {
    return {.difference = static_cast<DifferenceKind>(difference_->currentIndex()),
            .colours = static_cast<Colours>(colours_->currentIndex()),
            .scale = static_cast<Scale>(scale_->currentIndex()),
            .limits = limits_};
}

} // namespace segscope
