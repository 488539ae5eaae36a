#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Shown while the request has arrays of another program's.
class AuditControls final : public Controls {
public:
    AuditControls();

    void load(const Request& request) override;
    void store(Request& request) const override;

private:
    QLineEdit* observed_;
    QLineEdit* ids_;
    QLineEdit* data_;
    FieldPair fold_;
    QLineEdit* relative_;
    QLineEdit* absolute_;
};

} // namespace segscope
