#include "app/ui/gaussian_controls.h"

#include "app/options/values.h"
#include "core/support/text.h"

#include <QLineEdit>

#include <format>

namespace segscope {

GaussianControls::GaussianControls(Document& document) : Controls(document, tr("Gaussian samples")) {
    connect(&document, &Document::opened, this, [this] { shown_ = 0; });
    Field samples = fieldFor("samples", tr("Samples"));
    samples.get = [get = samples.get] { return groupDigits(get()); };
    addSlider({addField(tr("&Samples"), samples)},
              {.limits = {.lo = 100, .hi = 1e8}, .logarithmic = true, .whole = true});
    addField(tr("See&d"), fieldFor("seed", tr("Seed")));
    addChoice(
        tr("Mixture"), tr("Component of the mixture"), [this] { return mixtureEntries(); },
        [this] { return static_cast<int>(shown_); },
        [this](Run& run, int entry) { choose(run, static_cast<std::size_t>(entry)); });

    const auto pair = [this](const QString& name, std::array<double, 2> Component::* member) {
        return std::array{
            number(name.arg(u'x'), [member](Component& each) -> double& { return (each.*member)[0]; }),
            number(name.arg(u'y'), [member](Component& each) -> double& { return (each.*member)[1]; })};
    };
    addSliders(addFields(tr("&Mean"), pair(tr("Mean of %1"), &Component::mean), tr(",")),
               {.limits = {.lo = -5, .hi = 5}});
    addSliders(addFields(tr("Sigm&a"), pair(tr("Sigma of %1"), &Component::sigma), tr(",")),
               {.limits = {.lo = 0.05, .hi = 5}, .logarithmic = true});
    addSlider({addField(tr("&Rho"), number(tr("Correlation"), &Component::rho))},
              {.limits = {.lo = -0.99, .hi = 0.99}});
    onChange(
        [this, weight = addField(tr("Weight"), number(tr("Weight of the component"), &Component::weight))] {
            setVisible(source<GeneratedSpec>() != nullptr);
            setRowVisible(weight, components().size() > 1);
        });
}

std::vector<Component> GaussianControls::components() const {
    return source<GeneratedSpec>() != nullptr ? source<GeneratedSpec>()->gaussian.components()
                                              : std::vector<Component>(1);
}

Controls::Field GaussianControls::number(const QString& name,
                                         const std::function<double&(Component&)>& member) {
    return {.name = name,
            .get = [this, member] { return std::format("{}", member(components()[shown_])); },
            .set =
                [this, member](Run& run, const std::string& text, const std::string& field) {
                    std::vector<Component> all = components();
                    member(all[shown_]) = parseNumber(text, field);
                    std::get<GeneratedSpec>(run.request.source).gaussian.setComponents(all);
                }};
}

QStringList GaussianControls::mixtureEntries() const {
    const std::size_t count = components().size();
    QStringList entries;
    for (std::size_t i = 0; i < count; ++i) {
        entries.append(count == 1 ? tr("One Gaussian") : tr("Gaussian %1 of %2").arg(i + 1).arg(count));
    }
    return entries + (count < maxComponents ? QStringList{tr("Add another")} : QStringList()) +
           (count > 1 ? QStringList{tr("Remove this one")} : QStringList());
}

void GaussianControls::choose(Run& run, std::size_t entry) {
    std::vector<Component> all = components();
    if (entry < all.size()) {
        shown_ = entry;
        return;
    }
    if (entry == all.size() && all.size() < maxComponents) {
        // Beside the last, where it can be seen.
        Component added = all.back();
        added.mean = {added.mean[0] + 3 * added.sigma[0], added.mean[1] + 2 * added.sigma[1]};
        all.push_back(added);
    } else {
        all.erase(all.begin() + static_cast<std::ptrdiff_t>(shown_));
    }
    shown_ = all.size() - 1;
    std::get<GeneratedSpec>(run.request.source).gaussian.setComponents(all);
}

} // namespace segscope
