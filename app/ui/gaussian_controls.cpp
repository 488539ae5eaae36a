#include "app/ui/gaussian_controls.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <QComboBox>
#include <QLineEdit>

namespace segscope {

GaussianControls::GaussianControls()
    : Controls(tr("Gaussian samples")), samples_(addField(tr("&Samples"), tr("Samples"))) {
    addSlider({samples_}, {.limits = {.lo = 100, .hi = 1e8}, .logarithmic = true, .whole = true});
    seed_ = addField(tr("See&d"), tr("Seed"));
    chooser_ = addChoice(tr("Mixture"), tr("Component of the mixture"),
                         [this](int entry) { choose(static_cast<std::size_t>(entry)); });
    mean_ = addFields(tr("&Mean"), {tr("Mean of x"), tr("Mean of y")}, tr(","));
    addSliders(mean_, {.limits = {.lo = -5, .hi = 5}});
    sigma_ = addFields(tr("Sigm&a"), {tr("Sigma of x"), tr("Sigma of y")}, tr(","));
    addSliders(sigma_, {.limits = {.lo = 0.05, .hi = 5}, .logarithmic = true});
    rho_ = addField(tr("&Rho"), tr("Correlation"));
    addSlider({rho_}, {.limits = {.lo = -0.99, .hi = 0.99}});
    weight_ = addField(tr("Weight"), tr("Weight of the component"));
}

void GaussianControls::load(const Request& request) {
    const auto* spec = std::get_if<GeneratedSpec>(&request.source);
    setVisible(spec != nullptr);
    if (spec != nullptr) {
        samples_->setText(QString::fromStdString(grouped(spec->samples)));
        seed_->setText(QString::number(spec->gaussian.seed));
        components_ = spec->gaussian.components();
        showComponent(0);
    }
}

void GaussianControls::showComponent(std::size_t index) {
    shown_ = index;
    const Component& component = components_[index];
    for (std::size_t axis = 0; axis < 2; ++axis) {
        setValue(mean_[axis], component.mean[axis]);
        setValue(sigma_[axis], component.sigma[axis]);
    }
    setValue(rho_, component.rho);
    setValue(weight_, component.weight);
    setRowVisible(weight_, components_.size() > 1);

    chooser_->clear();
    for (std::size_t i = 0; i < components_.size(); ++i) {
        chooser_->addItem(components_.size() == 1
                              ? tr("One Gaussian")
                              : tr("Gaussian %1 of %2").arg(i + 1).arg(components_.size()));
    }
    if (components_.size() < maxComponents) {
        chooser_->addItem(tr("Add another"), true);
    }
    if (components_.size() > 1) {
        chooser_->addItem(tr("Remove this one"), false);
    }
    chooser_->setCurrentIndex(static_cast<int>(index));
}

void GaussianControls::choose(std::size_t entry) {
    const bool picks = entry < components_.size();
    try {
        components_ = components();
    } catch (const InputError&) {
        chooser_->setCurrentIndex(static_cast<int>(shown_));
        Q_EMIT changed(); // which reports it
        return;
    }
    if (picks) {
        showComponent(entry);
        return;
    }
    if (chooser_->currentData().toBool()) {
        // Beside the last, where it can be seen.
        Component added = components_.back();
        added.mean = {added.mean[0] + 3 * added.sigma[0], added.mean[1] + 2 * added.sigma[1]};
        components_.push_back(added);
    } else {
        components_.erase(components_.begin() + static_cast<std::ptrdiff_t>(shown_));
    }
    showComponent(components_.size() - 1);
    Q_EMIT changed();
}

std::vector<Component> GaussianControls::components() const {
    std::vector<Component> all = components_;
    all[shown_] = {.mean = {numberIn(mean_[0]), numberIn(mean_[1])},
                   .sigma = {numberIn(sigma_[0]), numberIn(sigma_[1])},
                   .rho = numberIn(rho_),
                   .weight = numberIn(weight_)};
    return all;
}

void GaussianControls::store(Request& request) const {
    if (auto* spec = std::get_if<GeneratedSpec>(&request.source)) {
        spec->samples = countIn(samples_);
        spec->gaussian.seed = countIn(seed_);
        spec->gaussian.setComponents(components());
    }
}

} // namespace segscope
