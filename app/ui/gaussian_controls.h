#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Shown while the source is generated.
class GaussianControls final : public Controls {
public:
    GaussianControls();

    void load(const Request& request) override;
    void store(Request& request) const override;

private:
    QLineEdit* samples_;
    QLineEdit* seed_;
    FieldPair mean_;
    FieldPair sigma_;
    QLineEdit* rho_;
};

} // namespace segscope
