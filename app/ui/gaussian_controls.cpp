#include "app/ui/gaussian_controls.h"

#include "core/text.h"

#include <QLineEdit>

namespace segscope {

GaussianControls::GaussianControls()
    : Controls(tr("Gaussian samples")),
      samples_(addField(tr("&Samples"), tr("Samples"))),
      seed_(addField(tr("See&d"), tr("Seed"))),
      mean_(addFields(tr("&Mean"), {tr("Mean of x"), tr("Mean of y")}, tr(","))),
      sigma_(addFields(tr("Sigm&a"), {tr("Sigma of x"), tr("Sigma of y")}, tr(","))),
      rho_(addField(tr("&Rho"), tr("Correlation"))) {}

void GaussianControls::load(const Request& request) {
    const auto* spec = std::get_if<GeneratedSpec>(&request.source);
    setVisible(spec != nullptr);
    if (spec == nullptr) {
        return;
    }
    samples_->setText(QString::fromStdString(grouped(spec->samples)));
    seed_->setText(QString::number(spec->gaussian.seed));
    for (std::size_t axis = 0; axis < 2; ++axis) {
        setValue(mean_[axis], spec->gaussian.mean[axis]);
        setValue(sigma_[axis], spec->gaussian.sigma[axis]);
    }
    setValue(rho_, spec->gaussian.rho);
}

void GaussianControls::store(Request& request) const {
    if (auto* spec = std::get_if<GeneratedSpec>(&request.source)) {
        *spec = {.gaussian = {.seed = countIn(seed_),
                              .mean = {numberIn(mean_[0]), numberIn(mean_[1])},
                              .sigma = {numberIn(sigma_[0]), numberIn(sigma_[1])},
                              .rho = numberIn(rho_)},
                 .samples = countIn(samples_),
                 .treatment = spec->treatment};
    }
}

} // namespace segscope
