#include "app/ui/controls.h"

#include "app/options/values.h"
#include "core/support/text.h"

#include <QLineEdit>

#include <format>

namespace segscope {

namespace {

std::vector<Component> componentsOf(const Document& document) {
    const auto* spec = document.source<GeneratedSpec>();
    return spec != nullptr ? spec->gaussian.components() : std::vector<Component>(1);
}

QStringList mixtureEntries(std::size_t count) {
    QStringList entries;
    for (std::size_t i = 0; i < count; ++i) {
        entries.append(count == 1 ? tr("One Gaussian") : tr("Gaussian %1 of %2").arg(i + 1).arg(count));
    }
    return entries + (count < maxComponents ? QStringList{tr("Add another")} : QStringList()) +
           (count > 1 ? QStringList{tr("Remove this one")} : QStringList());
}

/// Does what one of `mixtureEntries` says, and gives the component to show next.
std::size_t chooseEntry(GaussianParameters& gaussian, std::size_t entry, std::size_t shown) {
    std::vector<Component> all = gaussian.components();
    if (entry < all.size()) {
        return entry;
    }
    if (entry == all.size() && all.size() < maxComponents) {
        // Beside the last, where it can be seen.
        Component added = all.back();
        added.mean = {added.mean[0] + 3 * added.sigma[0], added.mean[1] + 2 * added.sigma[1]};
        all.push_back(added);
    } else {
        all.erase(all.begin() + static_cast<std::ptrdiff_t>(shown));
    }
    gaussian.setComponents(all);
    return all.size() - 1;
}

} // namespace

void addGaussianControls(Controls& form, const Document& document) {
    // One component of a mixture is edited at a time.
    const auto shown = std::make_shared<std::size_t>(0);
    QObject::connect(&document, &Document::opened, &form, [shown] { *shown = 0; });
    Controls::Field samples = form.fieldFor("samples", tr("Samples"));
    samples.get = [get = samples.get] { return groupDigits(get()); };
    form.addSlider({form.addField(tr("&Samples"), samples)},
                   {.limits = {.lo = 100, .hi = 1e8}, .logarithmic = true, .whole = true});
    form.addField(tr("See&d"), form.fieldFor("seed", tr("Seed")));
    form.addChoice(
        tr("Mixture"), tr("Component of the mixture"),
        [&document] { return mixtureEntries(componentsOf(document).size()); },
        [shown] { return static_cast<int>(*shown); },
        [shown](Run& run, int entry) {
            *shown = chooseEntry(std::get<GeneratedSpec>(run.request.source).gaussian,
                                 static_cast<std::size_t>(entry), *shown);
        });

    const auto number = [&](const QString& name, const std::function<double&(Component&)>& member) {
        const auto get = [=, &document] { return std::format("{}", member(componentsOf(document)[*shown])); };
        const auto set = [=, &document](Run& run, const std::string& text, const std::string& field) {
            std::vector<Component> all = componentsOf(document);
            member(all[*shown]) = parseNumber(text, field);
            std::get<GeneratedSpec>(run.request.source).gaussian.setComponents(all);
        };
        return Controls::Field{.name = name, .get = get, .set = set};
    };
    const auto pair = [&](const QString& name, std::array<double, 2> Component::* member) {
        return std::array{
            number(name.arg(u'x'), [member](Component& each) -> double& { return (each.*member)[0]; }),
            number(name.arg(u'y'), [member](Component& each) -> double& { return (each.*member)[1]; })};
    };
    form.addSliders(form.addFields(tr("&Mean"), pair(tr("Mean of %1"), &Component::mean), tr(",")),
                    {.limits = {.lo = -5, .hi = 5}});
    form.addSliders(form.addFields(tr("Sigm&a"), pair(tr("Sigma of %1"), &Component::sigma), tr(",")),
                    {.limits = {.lo = 0.05, .hi = 5}, .logarithmic = true});
    form.addSlider({form.addField(tr("&Rho"), number(tr("Correlation"), &Component::rho))},
                   {.limits = {.lo = -0.99, .hi = 0.99}});
    QWidget* weight = form.addField(tr("Weight"), number(tr("Weight of the component"), &Component::weight));
    form.onChange([&form, &document, weight] {
        form.setVisible(document.source<GeneratedSpec>() != nullptr);
        form.setRowVisible(weight, componentsOf(document).size() > 1);
    });
}

} // namespace segscope
