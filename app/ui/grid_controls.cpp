#include "app/ui/controls.h"

#include "app/options/values.h"
#include "app/run/wording.h"
#include "core/io/time.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <cmath>
#include <format>

namespace segscope {
namespace {

/// What the request names, and otherwise what was found.
AxesSpec shownAxes(const Document& document) {
    const auto* asked = std::get_if<AxesSpec>(&document.request().grid);
    AxesSpec shown = asked != nullptr ? *asked : AxesSpec{};
    shown.bins = shown.bins.empty() ? document.facts().bins.dimensions() : shown.bins;
    shown.bins.resize(maxAxes, shown.bins.front());
    shown.range = shown.range.empty() ? document.facts().range : shown.range;

    return shown;
}

Controls::Field binsField(const Document& document, const QString& name, std::size_t axis) {
    const auto get = [&document, axis] { return std::to_string(shownAxes(document).bins[axis]); };
    const auto set = [&document, axis](Run& run, const std::string& text, const std::string& field) {
        Dimensions& bins = std::get<AxesSpec>(run.request.grid).bins;
        bins = shownAxes(document).bins;
        bins[axis] = parseCount(text, field);
        // With x alone, the hidden count for y must not keep it from having many bins.
        bins.resize(document.facts().range.size());
        std::ignore = Shape::of(bins);
    };
    return {.name = name, .get = get, .set = set};
}

Controls::Field limitField(const Document& document, const QString& name, std::size_t axis,
                           double Interval::* end) {
    const auto get = [=, &document] {
        const std::vector<Interval> range = shownAxes(document).range;
        const double value = axis < range.size() ? range[axis].*end : 0;
        if (!document.facts().times[axis]) {
            return std::format("{}", value);
        }
        // A date's text may not hold every digit, and then the whole second beyond it serves.
        const double beyond = end == &Interval::lo ? std::floor(value) : std::ceil(value);
        return formatTime(parseTime(formatTime(value)) == value ? value : beyond);
    };
    const auto set = [=, &document](Run& run, const std::string& text, const std::string& field) {
        std::vector<Interval>& range = std::get<AxesSpec>(run.request.grid).range;
        range = shownAxes(document).range;
        range.resize(std::max(range.size(), axis + 1));
        range[axis].*end = parseCoordinate(text, field);
    };
    return {.name = name, .get = get, .set = set};
}

} // namespace

void addGridControls(Controls& form, const Document& document) {
    const Controls::FieldPair bins = form.addFields(
        Controls::labelOf("bins"),
        {binsField(document, tr("Bins along x"), 0), binsField(document, tr("Bins along y"), 1)}, tr("×"));
    QWidget* slider = form.addSlider({bins[0], bins[1]},
                                     {.limits = {.lo = 4, .hi = 2048}, .logarithmic = true, .whole = true});
    const auto addRange = [&](QChar name, std::size_t axis) {
        return form.addFields(tr("%1 range").arg(name),
                              {limitField(document, tr("Lowest %1").arg(name), axis, &Interval::lo),
                               limitField(document, tr("Highest %1").arg(name), axis, &Interval::hi)},
                              tr("to"))[0];
    };
    QWidget* x = addRange(u'x', 0);
    QWidget* y = addRange(u'y', 1);
    auto* automatic = new QCheckBox(tr("Au&tomatic range"));
    form.rows().addRow(QString(), automatic);
    QLabel* zoom = form.addNote();
    zoom->setText(tr("Zoomed: the visible range is binned in place of this one. F goes back."));
    QLabel* segments = form.addNote();
    auto* toPlane = new QPushButton(tr("Bin on x and y instead"));
    form.rows().addRow(toPlane);

    QObject::connect(automatic, &QCheckBox::clicked, &form, [&](bool on) {
        form.edit([&](Run& run) {
            std::get<AxesSpec>(run.request.grid).range =
                on ? std::vector<Interval>() : shownAxes(document).range;
        });
    });
    QObject::connect(toPlane, &QPushButton::clicked, &form,
                     [&] { form.edit([](Run& run) { run.request.grid = AxesSpec{}; }); });
    form.onChange([=, &form, &document] {
        const auto* axes = std::get_if<AxesSpec>(&document.request().grid);
        const bool hasY = document.facts().range.size() > 1;
        form.setVisible(document.request().hasPoints());
        for (QWidget* control : std::initializer_list<QWidget*>{bins[0], slider, x, y, automatic}) {
            form.setRowVisible(control, axes != nullptr && (hasY || control != y));
        }
        // An audit may take its bins from the observed array.
        for (QWidget* control : std::initializer_list<QWidget*>{bins[0], bins[1], slider}) {
            control->setEnabled(axes != nullptr &&
                                (!axes->bins.empty() || document.request().observed() == nullptr));
        }
        bins[1]->setVisible(hasY);
        bins[1]->parentWidget()->findChild<QLabel*>()->setVisible(hasY);
        automatic->setChecked(rangeOf(document.request()).empty());
        form.setRowVisible(zoom, document.facts().zoomed);
        form.setRowVisible(segments, axes == nullptr);
        form.setRowVisible(toPlane, axes == nullptr);
        if (axes == nullptr) {
            segments->setText(
                QString::fromStdString(describeGrid(std::get<Binning>(document.request().grid)) + '.'));
        }
    });
}

} // namespace segscope
