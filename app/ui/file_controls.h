#pragma once

#include "app/ui/controls.h"

class QCheckBox;

namespace segscope {

/// Shown while the source is a file.
class FileControls final : public Controls {
public:
    FileControls();

    void load(const Request& request) override;
    void store(Request& request) const override;
    void learn(const Result& result) override;

private:
    QLabel* name_;
    std::array<QComboBox*, 3> columns_;
    QComboBox* reduce_;
    QLineEdit* header_;
    QComboBox* decimal_;
    QComboBox* separator_;
    QComboBox* quotes_;
    QComboBox* encoding_;
    QLineEdit* part_;
    QCheckBox* strict_;
};

} // namespace segscope
