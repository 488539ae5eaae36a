#include "app/ui/controls.h"

#include "app/options/values.h"
#include "app/run/wording.h"
#include "core/io/time.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <QComboBox>
#include <cmath>
#include <format>

namespace segscope {
namespace {

/// What the request names, and otherwise what was found.
AxesSpec shownAxes(const Document& document) {
    const auto* asked = std::get_if<AxesSpec>(&document.request().grid);
    const RunFacts& facts = document.facts();
    AxesSpec shown = asked != nullptr ? *asked : AxesSpec{};
    shown.bins = shown.bins.empty() ? facts.bins.dimensions() : shown.bins;
    shown.bins.resize(maxAxes, shown.bins.front());
    shown.range.resize(std::max(shown.range.size(), facts.range.size()));
    for (std::size_t axis = 0; axis < facts.range.size(); ++axis) {
        if (!shown.range[axis] && !facts.categories[axis]) {
            shown.range[axis] = facts.range[axis];
        }
    }
    return shown;
}

/// An end that the user did not type gets only the digits that matter.
std::string endText(Interval range, double Interval::* end, bool typed) {
    const double narrowness = std::max(std::abs(range.lo), std::abs(range.hi)) / (range.hi - range.lo);
    const std::string tidy =
        std::format("{:.{}g}", range.*end,
                    std::clamp(5 + static_cast<int>(std::min(std::log10(narrowness), 12.0)), 5, 17));
    const std::string whole = std::format("{}", range.*end);
    return typed || whole.size() <= tidy.size() + 1 || !std::isfinite(narrowness) ? whole : tidy;
}

/// The kinds of axis as the list has them, and after them uneven edges.
constexpr std::array listedKinds{AxisKind::Auto, AxisKind::Linear, AxisKind::Log, AxisKind::Integer,
                                 AxisKind::Category};

void chooseKind(Run& run, const RunFacts& facts, std::size_t axis, std::size_t entry) {
    auto& axes = std::get<AxesSpec>(run.request.grid);
    const AxisKind kind = entry < listedKinds.size() ? listedKinds[entry] : AxisKind::Linear;
    axes.along[axis].kind = kind;
    run.request.edges[axis].reset();
    if (entry == listedKinds.size() && axis < facts.range.size()) { // some to start from
        std::vector<double> edges;
        for (const double part : {0.0, 0.1, 0.25, 0.5, 1.0}) {
            edges.push_back(
                parseCoordinate(endText({.lo = valueAt(part, facts.range[axis]), .hi = facts.range[axis].hi},
                                        &Interval::lo, false),
                                {}));
        }
        run.request.edges[axis] = edges;
    }
    if (axis < axes.range.size() &&
        (kind == AxisKind::Category || facts.categories[axis] ||
         (kind == AxisKind::Log && axes.range[axis].value_or(Interval{}).lo <= 0))) {
        axes.range[axis].reset();
    }
    forgetPlace(run);
}

/// Gives the list, and the field for edges.
std::array<QWidget*, 2> addKind(Controls& form, const Document& document, std::size_t axis) {
    const std::string name(1, "xy"[axis]);
    QComboBox* list = form.addChoice(
        Controls::labelOf(name + "-axis"), tr("Kind of %1 axis").arg(QString::fromStdString(name)),
        [] {
            return QStringList{tr("Automatic"),     tr("Linear"),     tr("Logarithmic"),
                               tr("Whole numbers"), tr("Categories"), tr("Uneven edges")};
        },
        [&document, axis] {
            const AxisKind kind = shownAxes(document).along[axis].kind.value_or(
                document.facts().categories[axis] ? AxisKind::Category : AxisKind::Linear);
            return static_cast<int>(document.request().edges[axis]
                                        ? std::ssize(listedKinds)
                                        : std::ranges::find(listedKinds, kind) - listedKinds.begin());
        },
        [&document, axis](Run& run, int entry) {
            chooseKind(run, document.facts(), axis, static_cast<std::size_t>(entry));
        });
    return {list,
            form.addOption(name + "-edges", tr("Edges along %1: numbers with commas, or an array's file")
                                                .arg(QString::fromStdString(name)))};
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
        const AxisRanges ranges = shownAxes(document).range;
        const Interval range = (axis < ranges.size() ? ranges[axis] : std::nullopt).value_or(Interval{});
        const double value = range.*end;
        if (!document.facts().times[axis]) {
            return endText(range, end,
                           !rangeOf(document.request()).empty() && std::format("{}", value).size() < 14);
        }
        // A date's text may not hold every digit, and then the whole second beyond it serves.
        const double beyond = end == &Interval::lo ? std::floor(value) : std::ceil(value);
        return formatTime(parseTime(formatTime(value)) == value ? value : beyond);
    };
    const auto set = [=, &document](Run& run, const std::string& text, const std::string& field) {
        AxisRanges& ranges = std::get<AxesSpec>(run.request.grid).range;
        ranges = shownAxes(document).range;
        ranges.resize(std::max(ranges.size(), axis + 1));
        Interval range = ranges[axis].value_or(Interval{});
        range.*end = parseCoordinate(text, field);
        ranges[axis] = range;
    };
    return {.name = name, .get = get, .set = set};
}

/// Whole numbers, categories and edges bring their own.
void showActualBins(Controls& form, QLabel& note, const Document& document) {
    const Shape bins = document.facts().bins;
    const bool hasY = document.facts().range.size() > 1;
    const Dimensions asked = shownAxes(document).bins;
    form.setRowVisible(&note, !document.facts().columns.empty() &&
                                  (bins.nx() != asked[0] || (hasY && bins.ny() != asked[1])));
    note.setText(tr("These axes have %1 bins.")
                     .arg(hasY ? QStringLiteral("%1 × %2").arg(bins.nx()).arg(bins.ny())
                               : QString::number(bins.nx())));
}

} // namespace

void addGridControls(Controls& form, const Document& document) {
    const std::array kinds{addKind(form, document, 0), addKind(form, document, 1)};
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
    QLabel* actual = form.addNote();
    QLabel* zoom = form.addNote();
    zoom->setText(tr("Zoomed: only the visible range is binned. F goes back to the whole range."));
    QLabel* segments = form.addNote();
    auto* toPlane = new QPushButton(tr("Bin on x and y instead"));
    form.rows().addRow(toPlane);

    QObject::connect(automatic, &QCheckBox::clicked, &form, [&](bool on) {
        form.edit([&](Run& run) {
            std::get<AxesSpec>(run.request.grid).range = on ? AxisRanges() : shownAxes(document).range;
        });
    });
    QObject::connect(toPlane, &QPushButton::clicked, &form, [&] {
        form.edit([](Run& run) {
            run.request.grid = AxesSpec{};
            forgetPlace(run);
        });
    });
    form.onChange([=, &form, &document] {
        const auto* axes = std::get_if<AxesSpec>(&document.request().grid);
        const bool hasY = document.facts().range.size() > 1;
        form.setVisible(document.request().hasPoints());
        for (QWidget* control : std::initializer_list<QWidget*>{bins[0], slider, automatic}) {
            form.setRowVisible(control, axes != nullptr);
        }
        for (std::size_t axis = 0; axis < maxAxes; ++axis) {
            const bool present = axes != nullptr && (hasY || axis == 0);
            const bool uneven = document.request().edges[axis].has_value();
            form.setRowVisible(kinds[axis][0],
                               present && (document.source<FileSpec>() != nullptr || axes->along[axis].kind));
            form.setRowVisible(kinds[axis][1], present && uneven);
            form.setRowVisible(axis == 0 ? x : y, present && !uneven && !document.facts().categories[axis]);
        }
        // An audit may take its bins from the observed array.
        for (QWidget* control : std::initializer_list<QWidget*>{bins[0], bins[1], slider}) {
            control->setEnabled(axes != nullptr &&
                                (!axes->bins.empty() || document.request().observed() == nullptr));
        }
        bins[1]->setVisible(hasY);
        bins[1]->parentWidget()->findChild<QLabel*>()->setVisible(hasY);
        automatic->setChecked(rangeOf(document.request()).empty());
        form.setRowVisible(zoom, document.zoom().has_value());
        showActualBins(form, *actual, document);
        form.setRowVisible(segments, axes == nullptr);
        form.setRowVisible(toPlane, axes == nullptr);
        if (axes == nullptr) {
            segments->setText(
                QString::fromStdString(describeGrid(std::get<Binning>(document.request().grid)) + '.'));
        }
    });
}

} // namespace segscope
