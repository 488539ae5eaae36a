#include "app/ui/grid_controls.h"

#include "app/analysis/wording.h"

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

void GridControls::setRange(const Range& range) {
    setValue(x_[0], range.x.lo);
    setValue(x_[1], range.x.hi);
    setValue(y_[0], range.y.lo);
    setValue(y_[1], range.y.hi);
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
    PlaneSpec plane{.shape = Shape(countIn(bins_[0]), countIn(bins_[1])),
                    .range = std::nullopt,
                    .asObserved = !bins_[0]->isEnabled()};
    if (!automatic_->isChecked()) {
        plane.range = Range{.x = {.lo = numberIn(x_[0]), .hi = numberIn(x_[1])},
                            .y = {.lo = numberIn(y_[0]), .hi = numberIn(y_[1])}};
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
    if (plane != nullptr && automatic_->isChecked() && !zoomed) {
        setRange({.x = plane->x.interval(), .y = plane->y.interval()});
    }
}

} // namespace segscope
