#include "app/ui/grid_controls.h"

#include "app/options/values.h"
#include "app/run/wording.h"
#include "core/io/time.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace segscope {

GridControls::GridControls()
    : Controls(tr("Grid")),
      bins_(addFields(tr("&Bins"), {tr("Bins along x"), tr("Bins along y")}, tr("×"))),
      automatic_(new QCheckBox(tr("Au&tomatic range"))),
      toPlane_(new QPushButton(tr("Bin on x and y instead"))) {
    binsSlider_ = addSlider({bins_[0], bins_[1]},
                            {.limits = {.lo = 4, .hi = 2048}, .logarithmic = true, .whole = true});
    x_ = addFields(tr("x range"), {tr("Lowest x"), tr("Highest x")}, tr("to"));
    y_ = addFields(tr("y range"), {tr("Lowest y"), tr("Highest y")}, tr("to"));
    form().addRow(QString(), automatic_);
    zoom_ = addNote();
    zoom_->setText(tr("Zoomed: the visible range is binned in place of this one. F goes back."));
    setRowVisible(zoom_, false);
    segments_ = addNote();
    form().addRow(toPlane_);

    for (const QLineEdit* limit : {x_[0], x_[1], y_[0], y_[1]}) {
        connect(limit, &QLineEdit::textEdited, this, [this] { automatic_->setChecked(false); });
    }
    connect(automatic_, &QCheckBox::clicked, this, &Controls::changed);
    connect(toPlane_, &QPushButton::clicked, this, [this] {
        showPlane(true);
        Q_EMIT changed();
    });
}

void GridControls::showPlane(bool plane) {
    plane_ = plane;
    for (QWidget* control :
         std::initializer_list<QWidget*>{bins_[0], binsSlider_, x_[0], y_[0], automatic_}) {
        setRowVisible(control, plane);
    }
    setRowVisible(segments_, !plane);
    setRowVisible(toPlane_, !plane);
}

void GridControls::setRange(const Range& range, std::array<bool, 2> times) {
    const auto show = [](const FieldPair& fields, Interval interval, bool time) {
        const std::array limits{interval.lo, interval.hi};
        // A date's text may not hold every digit, and then the whole second beyond it serves.
        const std::array widened{std::floor(interval.lo), std::ceil(interval.hi)};
        for (std::size_t end = 0; end < 2; ++end) {
            setValue(fields[end], limits[end]);
            if (time) {
                const bool exact = parseTime(formatTime(limits[end])) == limits[end];
                fields[end]->setText(QString::fromStdString(formatTime(exact ? limits[end] : widened[end])));
                fields[end]->setCursorPosition(0);
            }
        }
    };
    show(x_, range.x, times[0]);
    show(y_, range.y, times[1]);
}

void GridControls::load(const Request& request) {
    const auto* segments = std::get_if<LowerBoundBinning>(&request.grid);
    const PlaneSpec plane = segments != nullptr ? PlaneSpec{} : std::get<PlaneSpec>(request.grid);
    setVisible(!std::holds_alternative<IdsSpec>(request.source));
    for (QWidget* bins : std::initializer_list<QWidget*>{bins_[0], bins_[1], binsSlider_}) {
        bins->setEnabled(!plane.asObserved);
    }
    bins_[0]->setText(QString::number(plane.shape.nx()));
    bins_[1]->setText(QString::number(plane.shape.ny()));
    automatic_->setChecked(!plane.range);
    setRange(plane.range.value_or(Range{}));
    if (segments != nullptr) {
        segments_->setText(QString::fromStdString(describeGrid(*segments) + '.'));
    }
    showPlane(segments == nullptr);
}

void GridControls::store(Request& request) const {
    if (!plane_) {
        return;
    }
    // A histogram of x alone hides the count for y, which must not keep it from having many bins.
    const bool manyAlongX =
        bins_[1]->isHidden() && countIn(bins_[0]) > maxBins / std::max<std::uint64_t>(countIn(bins_[1]), 1);
    PlaneSpec plane{.shape = Shape(countIn(bins_[0]), manyAlongX ? 1 : countIn(bins_[1])),
                    .range = std::nullopt,
                    .asObserved = !bins_[0]->isEnabled()};
    if (!automatic_->isChecked()) {
        const auto limit = [](const QLineEdit* field) {
            return parseCoordinate(field->text().toStdString(), field->accessibleName().toStdString());
        };
        plane.range = Range{.x = {.lo = limit(x_[0]), .hi = limit(x_[1])},
                            .y = {.lo = limit(y_[0]), .hi = limit(y_[1])}};
    }
    stored_ = plane.range;
    request.grid = plane;
}

void GridControls::learn(const Result& result) {
    const PlaneBinning* plane = result.plane();
    if (!bins_[0]->isEnabled()) {
        setValue(bins_[0], result.shape().nx());
        setValue(bins_[1], result.shape().ny());
    }
    const auto* asked = std::get_if<PlaneSpec>(&result.request.grid);
    const bool zoomed = asked != nullptr && asked->range != stored_;
    setRowVisible(zoom_, zoomed);
    setRowVisible(y_[0], plane_ && !result.xAlone());
    bins_[1]->setVisible(!result.xAlone());
    bins_[1]->parentWidget()->findChild<QLabel*>()->setVisible(!result.xAlone());
    if (plane != nullptr && automatic_->isChecked() && !zoomed) {
        setRange({.x = plane->x.interval(), .y = plane->y.interval()}, {result.isTime(0), result.isTime(1)});
    }
}

} // namespace segscope
