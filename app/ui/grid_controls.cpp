#include "app/ui/grid_controls.h"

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

GridControls::GridControls(Document& document) : Controls(document, tr("Grid")) {
    const FieldPair bins =
        addFields(labelOf("bins"), {count(tr("Bins along x"), 0), count(tr("Bins along y"), 1)}, tr("×"));
    QWidget* slider =
        addSlider({bins[0], bins[1]}, {.limits = {.lo = 4, .hi = 2048}, .logarithmic = true, .whole = true});
    const FieldPair x = addFields(
        tr("x range"), {limit(tr("Lowest x"), 0, &Interval::lo), limit(tr("Highest x"), 0, &Interval::hi)},
        tr("to"));
    const FieldPair y = addFields(
        tr("y range"), {limit(tr("Lowest y"), 1, &Interval::lo), limit(tr("Highest y"), 1, &Interval::hi)},
        tr("to"));
    auto* automatic = new QCheckBox(tr("Au&tomatic range"));
    form().addRow(QString(), automatic);
    QLabel* zoom = addNote();
    zoom->setText(tr("Zoomed: the visible range is binned in place of this one. F goes back."));
    QLabel* segments = addNote();
    auto* toPlane = new QPushButton(tr("Bin on x and y instead"));
    form().addRow(toPlane);

    connect(automatic, &QCheckBox::clicked, this, [this](bool on) {
        edit([&](Run& run) {
            std::get<AxesSpec>(run.request.grid).range = on ? std::vector<Interval>() : shownAxes().range;
        });
    });
    connect(toPlane, &QPushButton::clicked, this,
            [this] { edit([](Run& run) { run.request.grid = AxesSpec{}; }); });
    onChange([=, this, &document] {
        const auto* axes = std::get_if<AxesSpec>(&document.request().grid);
        const bool hasY = document.facts().range.size() > 1;
        setVisible(document.request().hasPoints());
        for (QWidget* control : std::initializer_list<QWidget*>{bins[0], slider, x[0], y[0], automatic}) {
            setRowVisible(control, axes != nullptr && (hasY || control != y[0]));
        }
        // An audit may take its bins from the observed array.
        for (QWidget* control : std::initializer_list<QWidget*>{bins[0], bins[1], slider}) {
            control->setEnabled(axes != nullptr && !axes->bins.empty());
        }
        bins[1]->setVisible(hasY);
        bins[1]->parentWidget()->findChild<QLabel*>()->setVisible(hasY);
        automatic->setChecked(rangeOf(document.request()).empty());
        setRowVisible(zoom, document.facts().zoomed);
        setRowVisible(segments, axes == nullptr);
        setRowVisible(toPlane, axes == nullptr);
        if (axes == nullptr) {
            segments->setText(
                QString::fromStdString(describeGrid(std::get<Binning>(document.request().grid)) + '.'));
        }
    });
}

AxesSpec GridControls::shownAxes() const {
    const auto* asked = std::get_if<AxesSpec>(&document().request().grid);
    AxesSpec shown = asked != nullptr ? *asked : AxesSpec{};
    shown.bins = shown.bins.empty() ? document().facts().bins.dimensions() : shown.bins;
    shown.bins.resize(maxAxes, shown.bins.front());
    shown.range = shown.range.empty() ? document().facts().range : shown.range;
    shown.range.resize(maxAxes);
    return shown;
}

Controls::Field GridControls::count(const QString& name, std::size_t axis) const {
    return {.name = name,
            .get = [this, axis] { return std::to_string(shownAxes().bins[axis]); },
            .set =
                [this, axis](Run& run, const std::string& text, const std::string& field) {
                    Dimensions& bins = std::get<AxesSpec>(run.request.grid).bins;
                    bins.resize(maxAxes, bins.front());
                    bins[axis] = parseCount(text, field);
                    // With x alone, the hidden count for y must not keep it from having many bins.
                    bins.resize(document().facts().range.size());
                    std::ignore = Shape::of(bins);
                }};
}

Controls::Field GridControls::limit(const QString& name, std::size_t axis, double Interval::* end) const {
    return {.name = name,
            .get =
                [=, this] {
                    const double value = shownAxes().range[axis].*end;
                    if (!document().facts().times[axis]) {
                        return std::format("{}", value);
                    }
                    // A date's text may not hold every digit, and then the whole second beyond it serves.
                    const double beyond = end == &Interval::lo ? std::floor(value) : std::ceil(value);
                    return formatTime(parseTime(formatTime(value)) == value ? value : beyond);
                },
            .set =
                [=, this](Run& run, const std::string& text, const std::string& field) {
                    std::vector<Interval>& range = std::get<AxesSpec>(run.request.grid).range;
                    range = shownAxes().range;
                    range[axis].*end = parseCoordinate(text, field);
                }};
}

} // namespace segscope
