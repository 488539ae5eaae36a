#pragma once

#include "app/ui/controls.h"

class QCheckBox;
class QPushButton;

namespace segscope {

/// Bins and range; for a scenario's segments, their description and a way back to a plane.
class GridControls final : public Controls {
public:
    GridControls();

    void load(const Request& request) override;
    void store(Request& request) const override;
    void learn(const Result& result) override;

private:
    void showPlane(bool plane);
    void setRange(const Range& range, std::array<bool, 2> times = {});

    FieldPair bins_;
    QCheckBox* automatic_;
    FieldPair x_{};
    FieldPair y_{};
    QWidget* binsSlider_ = nullptr;
    QLabel* segments_ = nullptr;
    QLabel* zoom_ = nullptr;
    QPushButton* toPlane_;
    mutable std::optional<Range> stored_; ///< as it was last asked for
    bool plane_ = true;
};

} // namespace segscope
